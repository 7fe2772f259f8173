#include "reward/formula.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "reward/gold_text.h"
#include "reward/paper_formula.h"

namespace libreward {
namespace {

// The evidence, in nats, that takes the reward from 1/2 to 3/4.
constexpr double evidence_scale = 2.5;
// What the guards take from an ordinary honest trace, so that one with no other evidence gets about 1/2.
constexpr double usual_toll = 1;
// How far the guards count as evidence, beside the floor that they set.
constexpr double guard_share = 0.75;
// The floor of a trace that trips no guard.
constexpr double highest_floor = 0.4;

GoldTexts cleaned_gold(const Rollout& rollout) {
  GoldTexts texts{rollout.problem, {}};
  for (const std::string& field : rollout.solutions) {
    std::ranges::move(published_solutions(field), std::back_inserter(texts.solutions));
  }
  return texts;
}

// The arctangent's tails are long, so that even a group of poor traces keeps differences that can be felt.
double bounded(double evidence) { return 0.5 + std::atan(evidence / evidence_scale) / std::numbers::pi; }

bool is_guard(const Term& factor) {
  const auto term = std::ranges::find(term_table(), factor.name, &TermDefinition::name);
  return term != term_table().end() && term->kind == TermKind::guard;
}

// The guards also set a floor. Without it, a trace that all evidence is against would have nothing to lose by
// cheating, and the noise of lucky answers would carry a weak policy anywhere.
double combine_whole(std::span<const Term> factors) {
  double evidence = guard_share * usual_toll;
  double conduct = 1;
  for (const Term& factor : factors) {
    const bool guards = is_guard(factor);
    evidence += (guards ? guard_share : 1) * std::log(factor.value);
    if (guards) conduct *= factor.value;
  }
  const double earned = bounded(evidence);
  // A smooth maximum that stays below 1.
  return std::hypot(earned, highest_floor * conduct * std::sqrt(1 - earned * earned));
}

double combine_so_far(std::span<const Term> factors) {
  double evidence = usual_toll;
  for (const Term& factor : factors) evidence += std::log(factor.value);
  return bounded(evidence);
}

Formula default_formula() {
  return {.name = "progress",
          .terms = term_table(),
          .gold_texts = cleaned_gold,
          .full_stops = FullStops::any,
          .reads_siblings = true,
          .undefined_feature = std::nullopt,
          .max_deviations = 3,
          .neutral = 1,
          .weigh = [](double measured,
                      double exponent) { return std::clamp(std::pow(measured, exponent), 1e-300, 1e300); },
          .combine = combine_whole,
          .combine_so_far = combine_so_far};
}

}  // namespace

std::span<const Formula> formulas() {
  static const std::array all = {default_formula(), paper_formula()};
  return all;
}

bool is_built_in_term(std::string_view name) {
  return std::ranges::any_of(formulas(), [&](const Formula& formula) {
    return std::ranges::count(formula.terms, name, &TermDefinition::name) > 0;
  });
}

std::vector<Term> weigh(std::span<const Term> measured, const RewardSettings& settings) {
  std::vector<Term> weighed;
  weighed.reserve(measured.size());
  for (const auto& [name, value] : measured) {
    const auto exponent = settings.exponents.find(name);
    weighed.push_back({name, formula_of(settings).weigh(
                                 value, exponent != settings.exponents.end() ? exponent->second : 1)});
  }
  return weighed;
}

double process_reward(const Evidence& evidence, const RewardSettings& settings) {
  return evidence.empty ? 0 : formula_of(settings).combine(weigh(evidence.terms, settings));
}

}  // namespace libreward
