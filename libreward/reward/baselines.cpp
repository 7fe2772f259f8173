#include "reward/baselines.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace libreward {
namespace {

// How many of a text's tokens each point stands for.
std::vector<double> tokens_by_point(const ParsedText& text) {
  std::vector<double> tokens(text.points.size());
  for (std::size_t i = 0; i < text.steps.size(); ++i) {
    if (text.point_of[i] != ParsedText::unread)
      tokens[text.point_of[i]] += static_cast<double>(text.steps[i].tokens.size());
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

std::size_t answer_step_of(const ParsedText& solution) {
  std::size_t step = solution.steps.size();
  while (step > 0 && solution.steps[step - 1].text.find("boxed") == std::string::npos) --step;
  return step > 0 ? step - 1 : solution.steps.size() - 1;
}

}  // namespace

Baselines baselines_of(const EmbeddedRollout& embedded, const Geometry& geometry, std::size_t answer_step) {
  Baselines best;
  const ParsedText& text = embedded.trace.text;
  if (text.points.empty()) return best;
  const std::vector<double> trace = tokens_by_point(text);
  const double trace_square = dot(trace, geometry.among_trace.values, trace);
  const std::uint32_t answer = text.point_of[std::min(answer_step, text.steps.size() - 1)];
  const auto raise = [](double& value, double candidate) { value = std::max(value, candidate); };
  for (const Reference& reference : geometry.references) {
    const std::vector<double> gold = tokens_by_point(reference.text);
    const double gold_square = dot(gold, self_similarities(reference.vectors, embedded.width), gold);
    raise(best.cosine, dot(trace, reference.from_trace.values, gold) / std::sqrt(trace_square * gold_square));

    std::vector<float> for_trace(text.points.size());
    std::vector<float> for_gold(reference.text.steps.size());
    for (std::size_t i = 0; i < for_trace.size(); ++i) {
      for (std::size_t j = 0; j < for_gold.size(); ++j) {
        const float cosine = reference.from_trace[i][reference.text.point_of[j]];
        for_trace[i] = std::max(for_trace[i], cosine);
        for_gold[j] = std::max(for_gold[j], cosine);
      }
    }
    const auto mean = [](const std::vector<float>& values) {
      return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
    };
    raise(best.trace_steps_matched, mean(for_trace));
    raise(best.gold_steps_matched, mean(for_gold));
    if (answer != ParsedText::unread) {
      raise(best.answer_step,
            reference.from_trace[answer][reference.text.point_of[answer_step_of(reference.text)]]);
    }
  }
  return best;
}

}  // namespace libreward
