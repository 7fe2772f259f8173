#include <numeric>

#include "reward/term.h"

namespace libreward::terms {
namespace {

// Whether the last third of the way to the answer is as much on topic as the whole: if not, it answers
// something else.
double lead_in(const TermInput& input, std::size_t answer_step) {
  std::vector<double> on_topic;
  for (std::size_t step = 0; step <= answer_step; ++step) {
    if (input.trace.is_first(step)) on_topic.push_back(input.relevance[step].on_topic);
  }
  const auto mean_of_last = [&](std::size_t count) {
    return std::reduce(on_topic.end() - static_cast<std::ptrdiff_t>(count), on_topic.end(), 0.01) /
           static_cast<double>(count);
  };
  return on_topic.empty()
             ? 0
             : Ramp{0.35, 0.8}(mean_of_last((on_topic.size() + 2) / 3) / mean_of_last(on_topic.size()));
}

}  // namespace

Measure finish(const TermInput& input, const NamedNumbers& parameters) {
  const double unfinished = parameters.at("unfinished");
  if (!input.conclusion) return {unfinished};
  const std::span<const Step> steps = input.trace.steps;
  const auto [step, hedged] = *input.conclusion;
  const double to_answer = (all_tokens(steps.first(step + 1)) + 0.1) / (all_tokens(steps) + 0.1);
  return {(unfinished + (1 - unfinished) * lead_in(input, step) * to_answer) / (hedged ? 2 : 1)};
}

}  // namespace libreward::terms
