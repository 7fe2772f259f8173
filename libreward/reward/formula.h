#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reward/rollout.h"
#include "reward/term.h"

// Weighs evidence into a reward, as docs/reward.md defines it.
namespace libreward {

struct GoldTexts {
  std::string_view problem;
  std::vector<std::string> solutions;
};

// All in which the default reward and the paper's recipe differ.
struct Formula {
  std::string_view name;
  std::span<const TermDefinition> terms;
  GoldTexts (*gold_texts)(const Rollout& rollout);
  FullStops full_stops;
  bool reads_siblings;
  // What an undefined feature counts as; nothing for its mean.
  std::optional<double> undefined_feature;
  double max_deviations;  // How far a standardised feature may lie from 0.
  double neutral;         // What a term measures when it has nothing to go by.
  double (*weigh)(double measured, double exponent);
  double (*combine)(std::span<const Term> weighed);
  // For the first steps of a trace, from the terms that follow it step by step.
  double (*combine_so_far)(std::span<const Term> weighed);
};

std::span<const Formula> formulas();

inline const Formula& formula_of(const RewardSettings& settings) {
  return formulas()[static_cast<std::size_t>(settings.formula)];
}

// Of any formula.
bool is_built_in_term(std::string_view name);

// Each term with its exponent applied.
std::vector<Term> weigh(std::span<const Term> measured, const RewardSettings& settings);

// Before any outcome. An empty trace gets 0.
double process_reward(const Evidence& evidence, const RewardSettings& settings);

}  // namespace libreward
