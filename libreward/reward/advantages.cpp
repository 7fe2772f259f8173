#include "reward/advantages.h"

#include <algorithm>
#include <numeric>

namespace libreward {
namespace {

// Sorted, so that the order changes no bit. Taken from the least, so that equal values give exactly that
// value: a trainer that divides by the deviation would blow up any residue.
double mean_of(std::vector<double> values) {
  if (values.empty()) return 0;
  std::ranges::sort(values);
  double excess = 0;
  for (const double value : values) excess += value - values.front();
  return values.front() + excess / static_cast<double>(values.size());
}

}  // namespace

void add_advantages(std::span<Result* const> group, const RewardSettings& settings) {
  std::vector<double> rewards;
  for (const Result* result : group) rewards.push_back(result->reward);
  const double mean_reward = mean_of(std::move(rewards));
  for (Result* result : group) {
    const double advantage = result->reward - mean_reward;
    result->advantage = advantage;
    for (StepReward& step : result->steps) {
      step.advantage = advantage + settings.process_weight * settings.step_weight * step.credit;
    }
  }
}

}  // namespace libreward
