#include "reward/baselines.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace libreward {
namespace {

// How many of a text's tokens each point stands for.
std::vector<double> tokens_by_point(const ReadText& text, std::size_t points) {
  std::vector<double> tokens(points);
  for (std::size_t i = 0; i < text.points.size(); ++i) {
    if (text.points[i] != ReadText::unread)
      tokens[text.points[i]] += static_cast<double>(text.steps[i].tokens.size());
  }
  return tokens;
}

// The dot product of two weighted sums of vectors, from their cosines.
double dot(std::span<const double> left, std::span<const float> cosines, std::span<const double> right) {
  double sum = 0;
  for (std::size_t i = 0; i < left.size(); ++i) {
    sum += left[i] * std::inner_product(right.begin(), right.end(), &cosines[i * right.size()], 0.0);
  }
  return sum;
}

std::size_t answer_step_of(const ReadText& solution) {
  std::size_t step = solution.steps.size();
  while (step > 0 && solution.steps[step - 1].text.find("boxed") == std::string::npos) --step;
  return step > 0 ? step - 1 : solution.steps.size() - 1;
}

}  // namespace

Baselines baselines_of(const Reading& reading, const Geometry& geometry, std::size_t answer_step) {
  Baselines best;
  if (geometry.trace_points == 0) return best;
  const std::vector<double> trace = tokens_by_point(reading.trace, geometry.trace_points);
  const double trace_square = dot(trace, geometry.among_trace, trace);
  const std::uint32_t answer = reading.trace.points[std::min(answer_step, reading.trace.points.size() - 1)];
  const auto raise = [](double& value, double candidate) { value = std::max(value, candidate); };
  for (const ReadText& solution : reading.solutions) {
    const std::vector<double> gold = tokens_by_point(solution, geometry.gold_points);
    raise(best.cosine, dot(trace, geometry.to_gold, gold) /
                           std::sqrt(trace_square * dot(gold, geometry.among_gold, gold)));

    std::vector<float> for_trace(geometry.trace_points);
    std::vector<float> for_gold(solution.points.size());
    for (std::size_t i = 0; i < for_trace.size(); ++i) {
      for (std::size_t j = 0; j < for_gold.size(); ++j) {
        const float cosine = geometry.to_gold_from(i)[solution.points[j]];
        for_trace[i] = std::max(for_trace[i], cosine);
        for_gold[j] = std::max(for_gold[j], cosine);
      }
    }
    const auto mean = [](const std::vector<float>& values) {
      return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
    };
    raise(best.trace_steps_matched, mean(for_trace));
    raise(best.gold_steps_matched, mean(for_gold));
    if (answer != ReadText::unread) {
      raise(best.answer_step, geometry.to_gold_from(answer)[solution.points[answer_step_of(solution)]]);
    }
  }
  return best;
}

}  // namespace libreward
