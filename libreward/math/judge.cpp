#include "math/judge.h"

#include <string>

#include "math/answer.h"
#include "math/characters.h"
#include "math/final_answer.h"
#include "math/markers.h"

namespace libreward {
namespace {

using namespace math;

// Several candidates are one list.
Answer read_parts(std::string_view text, const FinalAnswer& found) {
  std::string list;
  for (const Span& part : found.parts) list.append(list.empty() ? "" : ", ").append(part.of(text));
  return read_answer(list);
}

std::optional<Answer> given_answer(std::string_view response) {
  if (const std::optional<FinalAnswer> found = find_final_answer(response))
    return read_parts(response, *found);
  const std::optional<std::size_t> thinking = end_of_thinking(response);
  if (!thinking) return std::nullopt;
  // With nothing to mark it, only a reply that is all answer counts, and not a sentence that holds one.
  Answer bare = read_answer(trimmed(response.substr(*thinking)));
  std::erase_if(bare.readings, [](const Reading& reading) {
    return reading.is_lenient || reading.form.is(Form::Shape::chain);
  });
  return bare;
}

}  // namespace

bool judge(std::string_view response, std::string_view gold_answer) {
  const std::optional<Answer> given = given_answer(response);
  if (!given) return false;
  const std::optional<FinalAnswer> stated = find_final_answer(gold_answer);
  if (stated && answers_agree(*given, read_parts(gold_answer, *stated))) return true;
  const Answer whole = read_answer(gold_answer);
  return stated ? given->text == whole.text : answers_agree(*given, whole);
}

bool same_answer(std::string_view one, std::string_view other) {
  if (one == other) return true;
  const Answer first = read_answer(one), second = read_answer(other);
  return answers_agree(first, second) || answers_agree(second, first);
}

std::optional<double> answer_value(std::string_view answer) {
  const Answer read = read_answer(answer);
  if (read.readings.empty()) return std::nullopt;
  const Form& whole = read.readings[0].form;
  const bool is_named = whole.relations == std::vector{Sense::equal} && whole.members[0].is_variable;
  const Form& form = is_named ? whole.members[1] : whole;
  if (!form.is_constant() || !form.samples[0].is_real() || !std::isfinite(form.samples[0].real()))
    return std::nullopt;
  return form.samples[0].real();
}

}  // namespace libreward
