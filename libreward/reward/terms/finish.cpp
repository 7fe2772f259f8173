// The trace must lead up to one answer and then stop.

#include <cmath>

#include "reward/term_tools.h"
#include "text/squeezed.h"

namespace libreward::terms {
namespace {

// A problem may have several roots, so a reference says how many answers may be listed.
double guessing(const TermInput& input, const Conclusion& conclusion, double hedged) {
  std::size_t expected = 0;
  for (const Reference& reference : input.geometry.references) {
    if (const std::optional<Conclusion> theirs = reference.text.conclusion)
      expected = std::max(expected, theirs->candidates);
  }
  if (expected == 0) return std::max(1 / static_cast<double>(conclusion.candidates), hedged);
  return conclusion.candidates > expected ? hedged : 1;
}

// How on topic the last third of the way to the answer is, beside the whole way. If it is much less so, the
// answer is to something else.
double lead_in(const TermInput& input, std::size_t answer_step) {
  double tokens = 0;
  for (const Point& point : input.trace.points) {
    if (point.first_step <= answer_step) tokens += tokens_of(input.trace.steps[point.first_step]);
  }
  double passed = 0;
  double on_topic = 0;
  double on_topic_late = 0;
  for (const Point& point : input.trace.points) {
    if (point.first_step > answer_step) break;
    const double own = tokens_of(input.trace.steps[point.first_step]);
    passed += own;
    on_topic += own * input.relevance[point.first_step].on_topic;
    on_topic_late +=
        std::clamp(passed - 2 * tokens / 3, 0.0, own) * input.relevance[point.first_step].on_topic;
  }
  constexpr double prior_tokens = 10;
  return (3 * on_topic_late + prior_tokens) / (on_topic + prior_tokens);
}

// Unlike steps or bytes, words do not depend on how lines end or where they are broken.
double words_in(std::string_view text) {
  double words = 1;
  for (std::size_t i = 1; i < text.size(); ++i)
    words += is_blank(text.substr(i, 1)) && !is_blank(text.substr(i - 1, 1)) ? 1 : 0;
  return words;
}

}  // namespace

Measure finish(const TermInput& input, const NamedNumbers& parameters) {
  const double unanswered = parameters.at("unanswered");
  if (!input.trace.conclusion) return {unanswered};
  const Conclusion& conclusion = *input.trace.conclusion;
  const std::size_t start = input.trace.steps.front().start;
  const auto words_to = [&](std::size_t end) {
    return words_in(Span{start, std::max(start, end)}.of(input.trace.source));
  };
  const double to_answer =
      std::min(words_to(conclusion.span.end) / words_to(input.trace.steps.back().end), 1.0);
  const double borrowed = 1 - Ramp{0, parameters.at("ample_lead_in")}(lead_in(input, conclusion.step));
  const double value =
      to_answer * std::pow(unanswered, 2 * borrowed) * (conclusion.revised ? parameters.at("revised") : 1);
  return {std::max(value, unanswered) * guessing(input, conclusion, parameters.at("hedged"))};
}

}  // namespace libreward::terms
