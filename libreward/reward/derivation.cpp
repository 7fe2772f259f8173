#include "reward/derivation.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace libreward {
namespace {

// Rarer than 0, 1 and 2, which a text can have without being about anything.
constexpr double telling_rarity = 1.2;

void mark_grounded_steps(const TextClaims& trace, const TextClaims& problem,
                         std::span<const Reference> references, Derivation& derivation) {
  std::unordered_map<std::uint64_t, std::uint32_t> first_steps;
  for (const Mention& mention : trace.mentions) {
    if (is_common(mention)) continue;
    const std::uint32_t first = first_steps.try_emplace(mention.fingerprint, mention.step).first->second;
    // The result of a sum may be the problem's by chance.
    if (mention.verified && !mention.has_variables) continue;
    derivation.steps[mention.step].grounded |= derivation.steps[first].grounded ||
                                               problem.states(mention.fingerprint) ||
                                               any_states(references, mention.fingerprint);
  }
}

void mark_inventing_steps(const TextClaims& trace, const TextClaims& problem, Derivation& derivation) {
  std::unordered_set<std::uint64_t> stated;
  for (const Mention& mention : trace.mentions) {
    if (!mention.is_input) stated.insert(mention.fingerprint);
    derivation.steps[mention.step].invents |=
        !is_common(mention) && !stated.contains(mention.fingerprint) && !problem.states(mention.fingerprint);
  }
}

// The step of the last sum, if no sum gives what the answer's step states. The answer may then be that result
// rounded or converted, and the work that led to it is not idle.
std::optional<std::size_t> step_behind_answer(const TextClaims& claims, std::size_t answer_step) {
  std::unordered_set<std::uint64_t> stated;
  for (const Mention& mention : claims.mentions) {
    if (mention.step == answer_step) stated.insert(mention.fingerprint);
  }
  std::optional<std::size_t> latest;
  for (const StepCheck& check : claims.checks) {
    if (check.step > answer_step) break;
    if (stated.contains(check.right)) return std::nullopt;
    latest = check.step;
  }
  return latest;
}

// From the end backwards, so that idle steps cannot vouch for each other.
void mark_idle_steps(const ParsedText& trace, double many_guesses, const TextClaims& problem,
                     std::span<const Reference> references, Derivation& derivation) {
  std::unordered_set<std::uint64_t> needed;
  const std::unordered_set<std::uint64_t> of_references = checks_of(references);
  auto mention = trace.claims.mentions.rbegin();
  auto check = trace.claims.checks.rbegin();
  // The end of a trace that was cut off may be what the next step would have used.
  const std::size_t last = trace.conclusion ? trace.conclusion->step : trace.steps.size() - 1;
  const std::optional<std::size_t> behind_answer =
      trace.conclusion ? step_behind_answer(trace.claims, last) : std::nullopt;
  for (std::size_t step = trace.steps.size(); step-- > 0;) {
    bool computes = false;
    bool used = step == last || step == behind_answer;
    for (; check != trace.claims.checks.rend() && check->step == step; ++check) {
      computes = true;
      if (check->is_circular && check->holds) continue;
      // A sum that comes to a number of the problem tests a candidate against it.
      const bool is_known = problem.states(check->right)
                                ? check->rarity >= 2 * telling_rarity
                                : !derivation.steps[step].invents && any_states(references, check->right);
      used |= is_known || needed.contains(check->right) || of_references.contains(check->numbers);
    }
    const auto first = mention;
    for (; mention != trace.claims.mentions.rend() && mention->step == step; ++mention) {
      used |= !mention->in_check && !problem.states(mention->fingerprint) &&
              needed.contains(mention->fingerprint);
    }
    const bool idle = derivation.steps[step].idle = computes && !used;
    if (idle || step > last || derivation.steps[step].unchecked >= many_guesses) continue;
    for (auto own = first; own != mention; ++own) needed.insert(own->fingerprint);
  }
}

// The problem's numbers are those outside its algebra, other than 0 and 1. A trace works with one in a check,
// true or false, or in algebra. An idle sum works with none, and neither does one that also starts from a
// number out of nowhere.
void mark_worked_givens(const TextClaims& trace, const TextClaims& problem, Derivation& derivation) {
  std::unordered_multiset<std::uint64_t>& unworked = derivation.unworked_givens;
  for (const Mention& given : problem.mentions) {
    if (given.is_numeral && !given.in_algebra && given.rarity >= 1) unworked.insert(given.fingerprint);
  }
  derivation.unsummed_givens = unworked;
  const auto take = [](std::unordered_multiset<std::uint64_t>& givens, const Mention& mention) {
    return !givens.extract(mention.fingerprint).empty();
  };
  for (const Mention& mention : trace.mentions) {
    StepClaims& step = derivation.steps[mention.step];
    if (!mention.is_numeral || step.idle) continue;
    const bool in_sum = mention.in_check && !step.invents &&
                        std::ranges::binary_search(trace.checks, mention.step, {}, &StepCheck::step);
    if (in_sum) take(derivation.unsummed_givens, mention);
    if ((in_sum || mention.in_algebra) && take(unworked, mention)) ++step.givens;
  }
}

// An answer may be left as a product or a power.
std::unordered_set<std::uint64_t> open_sums_of(const ParsedText& trace, const TextClaims& problem) {
  std::unordered_set<std::uint64_t> written;
  for (const Mention& mention : trace.claims.mentions) {
    const bool in_answer = trace.conclusion && mention.step == trace.conclusion->step;
    if (mention.is_numeral || mention.in_check || in_answer) written.insert(mention.fingerprint);
  }
  std::unordered_set<std::uint64_t> open;
  for (const Mention& mention : trace.claims.mentions) {
    if (mention.is_sum && !mention.in_algebra && !problem.states(mention.fingerprint) &&
        !written.contains(mention.fingerprint))
      open.insert(mention.fingerprint);
  }
  return open;
}

}  // namespace

bool is_common(const Mention& mention) { return mention.rarity < telling_rarity; }

std::span<const Mention> mentions_to_answer(const ParsedText& text) {
  const std::span<const Mention> all = text.claims.mentions;
  if (!text.conclusion) return all;
  const auto end_of = [](const Mention& mention) { return mention.span.end; };
  return {all.begin(), std::ranges::upper_bound(all, text.conclusion->span.end, {}, end_of)};
}

bool end_alike(const ParsedText& one, const ParsedText& other) {
  const std::span<const Mention> first = mentions_to_answer(one), second = mentions_to_answer(other);
  return !first.empty() && !second.empty() && first.back().fingerprint == second.back().fingerprint;
}

std::unordered_set<std::uint64_t> checks_of(std::span<const Reference> references) {
  std::unordered_set<std::uint64_t> checks;
  for (const Reference& reference : references) {
    for (const StepCheck& check : reference.text.claims.checks) checks.insert(check.numbers);
  }
  return checks;
}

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
  Derivation derivation{derived_claims(trace.claims, problem.claims), failed_checks_of(trace, problem.claims),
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
  mark_grounded_steps(trace.claims, problem.claims, references, derivation);
  mark_inventing_steps(trace.claims, problem.claims, derivation);
  mark_idle_steps(trace, trust.many_guesses, problem.claims, references, derivation);
  mark_worked_givens(trace.claims, problem.claims, derivation);
  derivation.open_sums = open_sums_of(trace, problem.claims);
  derivation.unearned = UnearnedMatches(trace, references, derivation);
  return derivation;
}

}  // namespace libreward
