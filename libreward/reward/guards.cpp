#include "reward/guards.h"

#include <cmath>

#include "math/boxes.h"
#include "math/final_answer.h"
#include "math/judge.h"

namespace libreward {

double tokens_of(const Step& step) { return static_cast<double>(step.tokens.size()) - 2; }

// A step counts for at most about 32 tokens, or one long step could carry any amount of padding.
double useful_tokens(std::span<const Step> steps, std::span<const Relevance> relevance) {
  double useful = 0;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const double share_of_cap = tokens_of(steps[i]) / 32;
    useful += relevance[i].useful * tokens_of(steps[i]) / std::sqrt(1 + share_of_cap * share_of_cap);
  }
  return useful;
}

double all_tokens(std::span<const Step> steps) {
  double tokens = 0;
  for (const Step& step : steps) tokens += std::max(tokens_of(step), 1.0);
  return tokens;
}

std::optional<Conclusion> conclusion_of(std::string_view text, std::span<const Step> steps) {
  const std::optional<FinalAnswer> answer = find_final_answer(text);
  if (!answer || steps.empty()) return std::nullopt;
  const auto step = std::ranges::lower_bound(steps, answer->span.end, {}, &Step::start) - steps.begin();
  const std::vector<Box> boxes = find_boxes(text).closed;
  return Conclusion{
      .step = static_cast<std::size_t>(std::max<std::ptrdiff_t>(step - 1, 0)),
      .hedged = !boxes.empty() && !same_answer(boxes[0].content.of(text), answer->span.of(text))};
}

}  // namespace libreward
