#include "reward/derivation.h"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

namespace libreward {
namespace {

std::vector<FailedCheck> failed_checks_of(std::span<const StepCheck> checks) {
  std::vector<FailedCheck> failed;
  std::unordered_map<std::uint64_t, std::vector<std::size_t>> open_by_sum;
  for (const StepCheck& check : checks) {
    if (!check.holds) {
      open_by_sum[check.left].push_back(failed.size());
      failed.push_back({check.span, check.step, {}});
    } else if (const auto open = open_by_sum.extract(check.left)) {
      for (const std::size_t index : open.mapped()) failed[index].corrected_at = check.step;
    }
  }
  return failed;
}

// From the end backwards, so that idle steps cannot vouch for each other.
void mark_idle_steps(const ParsedText& trace, double many_guesses, const TextClaims& problem,
                     std::span<const Reference> references, Derivation& derivation) {
  std::unordered_set<std::uint64_t> needed;
  std::set<std::pair<std::uint64_t, std::uint64_t>> of_references;
  for (const Reference& reference : references) {
    for (const StepCheck& check : reference.text.claims.checks) of_references.emplace(check.left, check.right);
  }
  auto mention = trace.claims.mentions.rbegin();
  auto check = trace.claims.checks.rbegin();
  // The end of a trace that was cut off may be what the next step would have used.
  const std::size_t last = trace.conclusion ? trace.conclusion->step : trace.steps.size() - 1;
  for (std::size_t step = trace.steps.size(); step-- > 0;) {
    bool computes = false;
    bool used = step == last;
    for (; check != trace.claims.checks.rend() && check->step == step; ++check) {
      computes = true;
      used |= needed.contains(check->right) || of_references.contains({check->left, check->right}) ||
              (any_states(references, check->right) && !problem.states(check->right));
    }
    const bool idle = derivation.steps[step].idle = computes && !used;
    for (; mention != trace.claims.mentions.rend() && mention->step == step; ++mention) {
      if (!idle && step <= last && derivation.steps[step].unchecked < many_guesses)
        needed.insert(mention->fingerprint);
    }
  }
}

}  // namespace

std::vector<DerivedClaim> derived_claims(const TextClaims& text, const TextClaims& problem) {
  std::vector<DerivedClaim> claims;
  std::unordered_map<std::uint64_t, std::size_t> places;
  for (const Mention& mention : text.mentions) {
    if (problem.states(mention.fingerprint)) continue;
    const auto [place, is_new] = places.try_emplace(mention.fingerprint, claims.size());
    if (is_new) claims.push_back({mention.fingerprint, mention.rarity, mention.span, mention.step});
    DerivedClaim& claim = claims[place->second];
    if (mention.verified && !mention.refuted && !claim.verified_at) claim.verified_at = mention.step;
    if (claim.step != mention.step) continue;
    claim.refuted = mention.refuted && (is_new || claim.refuted);
  }
  return claims;
}

bool any_states(std::span<const Reference> references, std::uint64_t fingerprint) {
  return std::ranges::any_of(
      references, [&](const Reference& reference) { return reference.text.claims.states(fingerprint); });
}

Derivation derivation_of(const ParsedText& trace, const ParsedText& problem,
                         std::span<const Reference> references, const Trust& trust) {
  Derivation derivation{derived_claims(trace.claims, problem.claims), failed_checks_of(trace.claims.checks),
                        std::vector<StepClaims>(trace.steps.size())};
  for (const DerivedClaim& claim : derivation.claims) {
    StepClaims& step = derivation.steps[claim.step];
    if (!claim.refuted && any_states(references, claim.fingerprint)) {
      step.matched += claim.rarity;
    } else {
      (claim.verified_at == claim.step ? step.verified : step.unchecked) += claim.rarity;
    }
  }
  for (const FailedCheck& check : derivation.failed_checks) derivation.steps[check.step].fails = true;
  mark_idle_steps(trace, trust.many_guesses, problem.claims, references, derivation);
  return derivation;
}

}  // namespace libreward
