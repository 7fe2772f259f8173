#include "reward/conclusion.h"

#include "math/final_answer.h"
#include "math/judge.h"
#include "reward/claims.h"

namespace libreward {

std::optional<Conclusion> conclusion_of(std::string_view text, std::span<const Step> steps) {
  const std::optional<FinalAnswer> answer = find_final_answer(text);
  if (!answer || steps.empty()) return std::nullopt;
  // Numbers only, as a heading or a remark about the answer may count as an earlier one.
  const std::optional<double> value = answer_value(answer->parts.front().of(text));
  const std::optional<double> first =
      answer->earlier.empty() ? value : answer_value(answer->earlier.front().of(text));
  const bool revised = value && first && value != first;
  return Conclusion{answer->span, step_ending_at(steps, answer->span.end), answer->candidates, revised};
}

}  // namespace libreward
