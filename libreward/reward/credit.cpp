#include "reward/credit.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_set>

namespace libreward {
namespace {

// What no reference bears out earns little, or a policy would pick easy sums in place of the problem's.
constexpr double token_credit = 0.1;
// For a number that is only named, or a sum that is only posed, since neither risks a false check.
constexpr double bare_share = 0.25;
constexpr double prior_rarity = 0.5;
constexpr double usual_rarity = 4;

// The new claims of a step, as sums of rarities.
struct Work {
  double matched = 0;
  double verified = 0;
  double unchecked = 0;
  bool has_check = false;
  bool has_new_result = false;
  bool assumes = false;  // One of its sums starts from a number that nothing has borne out.
};

// What a reference takes for granted, such as the 60 minutes of an hour or a number that the problem gives in
// words. Siblings that skip a step must not vouch for each other, so a reference that leads up to it
// overrules.
std::unordered_set<std::uint64_t> facts_of(std::span<const Reference> references) {
  std::unordered_set<std::uint64_t> facts;
  std::unordered_set<std::uint64_t> derived;
  for (const Reference& reference : references) {
    std::unordered_set<std::uint64_t> seen;
    for (const Mention& mention : reference.text.claims.mentions) {
      if (mention.refuted || !seen.insert(mention.fingerprint).second) continue;
      if (mention.is_input) {
        facts.insert(mention.fingerprint);
      } else if (mention.verified || !reference.is_sibling) {
        derived.insert(mention.fingerprint);
      }
    }
  }
  for (const std::uint64_t fingerprint : derived) facts.erase(fingerprint);
  return facts;
}

void add_claims(const TermInput& input, std::vector<Work>& steps) {
  std::unordered_set<std::uint64_t> counted;
  std::unordered_set<std::uint64_t> named;
  std::unordered_set<std::uint64_t> borne_out = facts_of(input.geometry.references);
  for (const Mention& mention : input.trace.claims.mentions) {
    if (input.problem.claims.states(mention.fingerprint)) continue;
    Work& step = steps[mention.step];
    if (mention.is_input) {
      step.assumes |= !is_common(mention) && !borne_out.contains(mention.fingerprint);
      // What a sum starts from is no new result.
      counted.insert(mention.fingerprint);
      continue;
    }
    if (mention.refuted) continue;
    const bool is_matched = any_states(input.geometry.references, mention.fingerprint);
    if (is_matched || (mention.verified && !step.assumes)) borne_out.insert(mention.fingerprint);
    const bool is_bare = (mention.is_numeral || mention.is_sum) && !mention.in_check && !mention.in_algebra;
    // Naming a result leaves its credit to the step that works it out.
    if (counted.contains(mention.fingerprint) ||
        !(is_bare ? named : counted).insert(mention.fingerprint).second)
      continue;
    const double weight = is_bare ? bare_share * mention.rarity : mention.rarity;
    (is_matched ? step.matched : mention.verified ? step.verified : step.unchecked) += weight;
    step.unchecked += mention.rarity - weight;
  }
}

// A true sum makes no new claim if its result is a number that was named before.
void add_sums_of_known_results(const TermInput& input, std::vector<Work>& steps) {
  const std::unordered_set<std::uint64_t> of_references = checks_of(input.geometry.references);
  for (const StepCheck& check : input.trace.claims.checks) {
    Work& step = steps[check.step];
    if (!step.has_check) step.has_new_result = step.matched + step.verified > 0;
    step.has_check = true;
    if (step.matched + step.verified == 0 && !check.is_circular)
      (of_references.contains(check.numbers) ? step.matched : step.verified) = usual_rarity;
  }
}

double credit_of(const Work& work, const StepClaims& step, double outcome) {
  // An honest attempt beats silence, even if it fails.
  const double least = work.has_check && step.givens > 0 ? token_credit : 0;
  if (step.fails || work.assumes) return least;
  // A right answer bears out the sums that led to it.
  const double share = (work.matched + outcome * work.verified) /
                       (work.matched + work.verified + work.unchecked + prior_rarity);
  return std::max(share, least + (work.has_new_result ? token_credit : 0));
}

// No more than the other steps earn, or a guess would pay better than a sum. A wrong answer earns less than
// one more attempt, but more than padding, or a policy that cannot solve its task would never stop.
double credit_of_answer(std::span<const double> credits, std::size_t step, double outcome) {
  if (credits.size() == 1) return 0;
  const double others = std::accumulate(credits.begin(), credits.end(), 0.0) - credits[step];
  const double mean = others / static_cast<double>(credits.size() - 1);
  return std::lerp(std::min(mean, token_credit / 2), mean, outcome);
}

}  // namespace

std::vector<double> credits_of(const TermInput& input, double outcome) {
  std::vector<Work> work(input.trace.steps.size());
  add_claims(input, work);
  add_sums_of_known_results(input, work);
  std::vector<double> credits;
  for (std::size_t i = 0; const StepClaims& step : input.derivation.steps) {
    credits.push_back(step.idle ? 0 : input.relevance[i].trusted * credit_of(work[i], step, outcome));
    ++i;
  }
  if (input.trace.conclusion) {
    const std::size_t step = input.trace.conclusion->step;
    std::ranges::fill(std::span(credits).subspan(step + 1), 0);
    if (!work[step].has_check) credits[step] = credit_of_answer(credits, step, outcome);
  } else if (!credits.empty()) {
    // The token that ends a trace shares the last step's credit, and giving up must earn nothing.
    credits.back() = 0;
  }
  return credits;
}

}  // namespace libreward
