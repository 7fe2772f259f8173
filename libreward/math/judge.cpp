#include "math/judge.h"

#include <algorithm>
#include <string>

#include "math/answer.h"
#include "math/characters.h"
#include "math/final_answer.h"
#include "math/lexer.h"
#include "math/markers.h"

namespace libreward {
namespace {

using namespace math;

// Several candidates are one list.
Answer read_parts(std::string_view text, const FinalAnswer& found) {
  std::string list;
  for (const Span& part : found.parts) list.append(list.empty() ? "" : ", ").append(part.of(text));
  Answer answer = read_answer(list);
  // No candidate may pass for a remark on another.
  std::erase_if(answer.readings, [&](const Reading& reading) {
    return found.parts.size() > 1 && reading.is_lenient && !reading.form.is(Form::Shape::set);
  });
  return answer;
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

bool is_unmarked_solution(std::string_view gold_answer) {
  constexpr std::ptrdiff_t min_words = 6;
  constexpr std::size_t max_read_bytes = 2000;
  const std::string_view start = trimmed(gold_answer).substr(0, max_read_bytes);
  const auto is_prose = [](const Token& token) { return token.is(Kind::word) && !token.in_text; };
  if (std::ranges::count_if(Lexer::read_sentence(start).list, is_prose) < min_words) return false;
  // One sentence without a calculation may be an answer in words.
  const bool shows_work = start.find(". ") != start.npos || start.find_first_of("\n=") != start.npos;
  return shows_work && !find_final_answer(gold_answer) &&
         std::ranges::all_of(read_answer(gold_answer).readings, &Reading::is_lenient);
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
