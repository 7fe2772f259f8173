#include "reward/guards.h"

#include <cmath>

#include "text/answers.h"
#include "text/squeezed.h"

namespace libreward {
namespace {

// Empty if there is none. An empty box, as in an echoed instruction, states nothing.
std::string_view first_boxed_answer(std::string_view text) {
  while (const std::optional<std::string_view> box = first_box(text)) {
    if (!is_blank(*box)) return *box;
    text = {box->end(), text.end()};
  }
  return {};
}

}  // namespace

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
  const std::optional<std::string_view> answer = final_answer(text);
  if (!answer || is_blank(*answer) || steps.empty()) return std::nullopt;
  const auto offset = static_cast<std::size_t>(answer->data() - text.data());
  const auto step =
      std::ranges::lower_bound(steps, offset + answer->size(), {}, &Step::start) - steps.begin();
  const std::string_view first = first_boxed_answer(text);
  return Conclusion{.step = static_cast<std::size_t>(std::max<std::ptrdiff_t>(step - 1, 0)),
                    .hedged = !first.empty() && first != *answer && ends_in_answer(text, first) != true};
}

}  // namespace libreward
