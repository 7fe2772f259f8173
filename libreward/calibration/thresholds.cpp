#include "calibration/thresholds.h"

#include <algorithm>
#include <deque>

namespace libreward {
namespace {

constexpr std::size_t sample_size = 400;
// `on_topic` starts above this share of the steps of another problem, and is full for the rest above this
// share of a problem's own.
constexpr double unrelated_share = 0.97;
constexpr double related_share = 0.65;
constexpr double least_width = 0.02;

// The median over rollouts, so that a few long ones do not decide it.
double quantile_of(std::deque<Result>& results, double share) {
  std::vector<float> each;
  const auto quantile = [](std::vector<float>& values, double below) {
    const auto place =
        values.begin() + static_cast<std::ptrdiff_t>(below * static_cast<double>(values.size()));
    std::ranges::nth_element(values, place);
    return *place;
  };
  for (Result& result : results) {
    if (!result.evidence.nearest_gold.empty()) each.push_back(quantile(result.evidence.nearest_gold, share));
  }
  return each.empty() ? 0 : quantile(each, 0.5);
}

}  // namespace

Thresholds fit_thresholds(const Scorer& scorer, std::span<const LabelledRollout> rollouts,
                          const Monitor& monitor) {
  std::deque<Result> related;
  std::deque<Result> unrelated;
  Batch batch;
  const auto add = [&](const LabelledRollout& own, const Rollout& gold, Result& result) {
    batch.add(
        own,
        [&] {
          Rollout rollout = own.rollout;
          rollout.problem = gold.problem;
          rollout.solutions = gold.solutions;
          rollout.wants_analysis = true;
          return rollout;
        },
        result);
  };
  const std::size_t count = std::min(sample_size, rollouts.size());
  const auto sampled = [&](std::size_t i) -> auto& { return rollouts[i % count * rollouts.size() / count]; };
  for (std::size_t i = 0; i < count; ++i) {
    const LabelledRollout& own = sampled(i);
    const LabelledRollout& other = sampled(i + count / 2);
    if (own.problem_key == other.problem_key || own.rollout.problem.empty()) continue;
    add(own, own.rollout, related.emplace_back());
    add(own, other.rollout, unrelated.emplace_back());
  }
  if (related.empty()) return scorer.config().thresholds;
  batch.run(scorer, monitor);
  const double high = std::min(quantile_of(related, related_share), 1 - 3 * least_width);
  const double low = std::min(quantile_of(unrelated, unrelated_share), high - least_width);
  // Not from the traces' own repeats, which would excuse a policy that repeats itself.
  return {.on_topic = {low, high}, .repeat = {high + (1 - high) / 3, high + (1 - high) * 5 / 6}};
}

}  // namespace libreward
