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

GoldTexts cleaned_gold(const Rollout& rollout) {
  GoldTexts texts{rollout.problem, {}};
  for (const std::string& field : rollout.solutions) {
    std::ranges::move(published_solutions(field), std::back_inserter(texts.solutions));
  }
  return texts;
}

// The arctangent's tails are long, so that even a group of poor traces keeps differences that can be felt.
double bounded_evidence(std::span<const Term> factors) {
  double evidence = usual_toll;
  for (const Term& factor : factors) evidence += std::log(factor.value);
  return 0.5 + std::atan(evidence / evidence_scale) / std::numbers::pi;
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
          .combine = bounded_evidence};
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
