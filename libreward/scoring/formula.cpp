#include "scoring/formula.h"

#include <algorithm>

namespace libreward {
namespace {

constexpr std::array<std::size_t, feature_names.size()> cluster_of_feature = {0, 1, 2, 3, 3};

// 0 up to `low`, 1 from `high`, and linear between, so that rounding never flips a step.
double ramp(double value, double low, double high) {
  return std::clamp((value - low) / (high - low), 0.0, 1.0);
}

// A row for each step that was read, and a column for each step of the solution.
template <class Value>
std::vector<float> step_table(const ReadText& trace, const ReadText& solution, const Value& value) {
  std::vector<float> table;
  for (std::size_t i = 0; i < trace.points.size(); ++i) {
    for (std::size_t j = 0; j < solution.points.size(); ++j) {
      table.push_back(trace.points[i] == ReadText::unread ? 0 : static_cast<float>(value(i, j)));
    }
  }
  return table;
}

Similarities view(const std::vector<float>& table, const ReadText& solution) {
  const std::size_t columns = solution.points.size();
  return {table.data(), table.size() / columns, columns, columns};
}

}  // namespace

Result evaluate_formula(const Rollout& rollout, const Reading& reading, const Geometry& geometry,
                        const Alignment& alignment, const Config& config) {
  Result result;
  result.alignment_score = alignment.score;
  result.alignment_coverage = alignment.coverage;
  const bool paper = config.formula == Formula::paper;

  std::array<double, 4> clusters{};
  for (std::size_t i = 0; i < feature_names.size(); ++i) {
    const auto [mean, deviation] = config.features[i];
    result.features.push_back({feature_names[i], geometry.features[i].value_or(0)});
    const double z = (geometry.features[i].value_or(paper ? 0 : mean) - mean) / deviation;
    clusters[cluster_of_feature[i]] += (paper ? z : std::clamp(z, -3.0, 3.0)) / (i < 3 ? 1 : 2);
  }
  double topology = 0;
  for (std::size_t i = 0; i < clusters.size(); ++i) topology += config.cluster_weights[i] * clusters[i];

  const std::vector<Step>& steps = reading.trace.steps;
  std::vector<double> novelty(steps.size());
  for (std::size_t i = 0, seen = 0; i < steps.size(); ++i) {
    if (reading.trace.points[i] == seen) novelty[i] = 1 - ramp(geometry.nearest_earlier[seen++], 0.8, 0.9);
  }
  std::vector<double> progress(steps.size());
  for (const ReadText& solution : reading.solutions) {
    std::vector<float> known(solution.points.size());
    for (std::size_t j = 0; j < known.size(); ++j) {
      for (const std::uint32_t point : reading.problem.points) {
        known[j] = std::max(known[j], geometry.among_gold[point * geometry.gold_points + solution.points[j]]);
      }
    }
    const auto table = step_table(reading.trace, solution, [&](std::size_t i, std::size_t j) {
      const float cosine =
          geometry.to_gold[reading.trace.points[i] * geometry.gold_points + solution.points[j]];
      return novelty[i] * std::max(cosine - known[j], 0.0F);
    });
    const std::vector<double> totals = prefix_totals(view(table, solution));
    for (std::size_t i = 0; i < steps.size(); ++i) {
      progress[i] = std::max(progress[i], totals[i] / static_cast<double>(known.size()));
    }
  }
  double new_bytes = 0;
  double before = 0;
  double new_share = 0;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    new_bytes += novelty[i] * static_cast<double>(steps[i].text.size());
    new_share = new_bytes / static_cast<double>(i + 1 == steps.size() ? rollout.trace.size() : steps[i].end);
    const double value = paper ? 0 : progress[i] * std::min(new_share, 1.0);
    result.steps.push_back({steps[i].start, steps[i].end, value - before});
    before = value;
  }
  result.reward = paper ? alignment.score + topology : std::clamp(before * (1 + topology), 0.0, 1.0);
  if (rollout.outcome)
    result.reward = *rollout.outcome + config.process_weight * std::clamp(result.reward, 0.0, 1.0);
  if (!steps.empty()) result.steps.back().reward += result.reward - before;
  result.terms = {
      {"progress", steps.empty() ? 0 : progress.back()}, {"new_share", new_share}, {"topology", topology}};
  result.flags = {{"empty", steps.empty()},
                  {"gold_free", reading.solutions.empty()},
                  {"long_steps", reading.trace.long_steps > 0},
                  {"subsampled", reading.trace.cut || geometry.diagrams.subsampled}};
  return result;
}

}  // namespace libreward
