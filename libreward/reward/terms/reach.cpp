// An answer must not stop short of the work that a reference shows to be needed. Otherwise a policy would do
// best to answer with its last sure result, and skip the part where its sums go wrong.

#include <cmath>
#include <ranges>

#include "reward/term_tools.h"

namespace libreward::terms {
namespace {

// Whether the reference, after the last of its results that the trace reaches, goes on with a number of the
// problem that enters no sum of the trace.
bool stops_short_of(const Reference& reference, const TermInput& input) {
  if (!input.trace.conclusion || end_alike(input.trace, reference.text)) return false;
  for (const Mention& mention : std::views::reverse(mentions_to_answer(reference.text))) {
    if (mention.refuted || is_common(mention)) continue;
    const std::uint64_t value = mention.fingerprint;
    if (mention.is_input && input.derivation.unsummed_givens.contains(value)) return true;
    const bool is_reached =
        input.trace.claims.states(value) && input.derivation.unearned.share_of(value) < 0.5;
    if (is_reached && !input.problem.claims.states(value)) break;
  }
  return false;
}

}  // namespace

Measure reach(const TermInput& input, const NamedNumbers& parameters) {
  return against_references(input, [&](const Reference& reference) {
    return LogValues{stops_short_of(reference, input) ? std::log(parameters.at("stopped_short")) : 0};
  });
}

}  // namespace libreward::terms
