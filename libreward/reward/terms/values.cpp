// How many of a reference's claims the trace reaches, the later ones counting more.

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "reward/term_tools.h"

namespace libreward::terms {
namespace {

// By then the default decay has fallen below a ten-thousandth.
constexpr std::size_t max_targets = 64;

// The weight of each claim, by fingerprint.
std::unordered_map<std::uint64_t, double> targets_of(const Reference& reference, const TextClaims& problem,
                                                     double decay) {
  std::unordered_map<std::uint64_t, double> targets;
  double lateness = 1;
  for (const Mention& mention : std::views::reverse(reference.text.claims.mentions)) {
    if (mention.refuted || problem.states(mention.fingerprint)) continue;
    if (targets.try_emplace(mention.fingerprint, lateness * mention.rarity).second) lateness *= decay;
    if (targets.size() == max_targets) break;
  }
  return targets;
}

}  // namespace

Measure values(const TermInput& input, const NamedNumbers& parameters) {
  const double typical = parameters.at("typical");
  const double prior = parameters.at("prior_rarity");
  return against_references(input, [&](const Reference& reference) {
    auto targets = targets_of(reference, input.problem.claims, parameters.at("decay"));
    double total = 0;
    for (const auto& [fingerprint, weight] : targets) total += weight;
    LogValues gains(input.trace.steps.size() + 1);
    gains[0] = -typical * total;
    for (const Mention& mention : input.trace.claims.mentions) {
      const auto found = targets.find(mention.fingerprint);
      if (found == targets.end() || mention.refuted) continue;
      const double gain = found->second * input.relevance[mention.step].trusted;
      gains[mention.step + 1] += gain;
      gains.back() -= gain * input.derivation.unearned.share_of(mention.fingerprint);
      targets.erase(found);
    }
    for (double sum = 0; double& value : gains) value = (sum += value) / (total + prior);
    return gains;
  });
}

}  // namespace libreward::terms
