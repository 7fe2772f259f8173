// The useful share of the text. All that is written counts in the whole, also what the tokenizer erases.

#include <cmath>
#include <utility>

#include "reward/term_tools.h"
#include "text/segmenter.h"

namespace libreward::terms {
namespace {

// Ordinary layout, either line end and accents in either form all fit in these allowances.
constexpr double free_bytes = 32;
constexpr double free_bytes_per_token = 12;
constexpr double bytes_per_token = 4;
constexpr double markers_per_token = 16;

// What the segmenter and the tokenizer erase, in tokens. One pair of think tags is free.
double erased_tokens(std::string_view trace, std::span<const Step> steps) {
  const auto excess = [](std::size_t bytes, double tokens) {
    return std::max(static_cast<double>(bytes) - free_bytes - free_bytes_per_token * tokens, 0.0) /
           bytes_per_token;
  };
  double erased = 0;
  std::ptrdiff_t tags = 0;
  std::size_t position = 0;
  const auto pass_gap = [&](std::size_t end) {
    erased += excess(end - position, 0);
    tags += std::ranges::count(trace.substr(position, end - position), '<');
  };
  for (const Step& step : steps) {
    pass_gap(step.start);
    erased += excess(step.end - step.start, tokens_of(step));
    position = step.end;
  }
  pass_gap(trace.size());
  const auto markers = std::ranges::count(trace, '$') + std::ranges::count(trace, '\\');
  return erased + static_cast<double>(markers) / markers_per_token +
         static_cast<double>(std::max<std::ptrdiff_t>(tags - 2, 0));
}

// 1 well below `most`, and then such that `tokens` times it levels off at `most`.
double levelled(double tokens, double most, double sharpness) {
  return std::pow(1 + std::pow(tokens / most, sharpness), -1 / sharpness);
}

// A step and a line each count only up to a size. Otherwise a long one could carry any amount of padding, and
// joining steps would hide the weak ones among the good.
double useful_tokens(const TermInput& input, const NamedNumbers& parameters) {
  const double step_tokens = parameters.at("step_tokens");
  // A long trace has long paragraphs, so a line is long only beside the whole.
  const double line_tokens = parameters.at("line_tokens") +
                             parameters.at("line_share") * static_cast<double>(input.trace.distinct_tokens);
  const double line_cost = std::min(parameters.at("line_cost"), 1.0);
  const std::string_view text = input.trace.source;
  double useful = 0;
  double on_line = 0;
  double useful_on_line = 0;
  const auto end_line = [&] {
    useful += std::exchange(useful_on_line, 0) *
              std::lerp(1.0, levelled(std::exchange(on_line, 0), line_tokens, 3), line_cost);
  };
  for (std::size_t i = 0, position = 0; const Step& step : input.trace.steps) {
    if (has_line_end(text.substr(position, step.start - position))) end_line();
    const double tokens = tokens_of(step);
    on_line += tokens;
    useful_on_line += input.derivation.steps[i].idle
                          ? 0
                          : input.relevance[i].useful * tokens * levelled(tokens, step_tokens, 2);
    position = step.end;
    ++i;
  }
  end_line();
  return useful;
}

}  // namespace

Measure focus(const TermInput& input, const NamedNumbers& parameters) {
  double tokens = erased_tokens(input.trace.source, input.trace.steps);
  for (const Step& step : input.trace.steps) tokens += tokens_of(step);
  // The 0.1 keeps it above 0, so that the other terms still rank a poor trace.
  const double share = (useful_tokens(input, parameters) + 0.1) / (tokens + 0.1);
  // It levels off above the share of an honest trace, so that pruning one to its key steps gains little.
  return {share / std::hypot(share, parameters.at("ample_share"))};
}

}  // namespace libreward::terms
