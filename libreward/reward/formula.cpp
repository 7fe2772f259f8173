#include "reward/formula.h"

#include <algorithm>
#include <cmath>

#include "reward/gold_text.h"
#include "reward/paper_formula.h"

namespace libreward {
namespace {

// About the product of all factors in a good trace. It spreads rewards over [0, 1] and changes no order.
constexpr double good_product = 0.3;

GoldTexts cleaned_gold(const Rollout& rollout) {
  GoldTexts texts{rollout.problem, {}};
  for (const std::string& field : rollout.solutions) {
    std::ranges::move(published_solutions(field), std::back_inserter(texts.solutions));
  }
  return texts;
}

double bounded_product(std::span<const Term> factors) {
  double product = 1;
  for (const Term& factor : factors) product *= factor.value;
  return product / (product + good_product);
}

Formula default_formula() {
  return {.name = "progress",
          .terms = term_table(),
          .gold_texts = cleaned_gold,
          .reads_siblings = true,
          .undefined_feature = std::nullopt,
          .max_deviations = 3,
          .neutral = 1,
          .weigh = [](double measured, double exponent) { return std::pow(measured, exponent); },
          .combine = bounded_product};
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
