#include <cmath>
#include <string>

#include "math/final_answer.h"
#include "math/judge.h"
#include "records/chat.h"
#include "reward/gold_text.h"
#include "target.h"
#include "work.h"

namespace libreward {
namespace {

void check_answers(std::string_view trace, std::string_view answer) {
  require_linear_work(trace.size() + answer.size(), [&] { judge(trace, answer); });
  const std::optional<double> value = answer_value(answer);
  require(!value || std::isfinite(*value), "a value is finite");
  require(same_answer(trace, answer) == same_answer(answer, trace), "sameness has no order");
  require(!judge(std::string(trace) + "<think>", answer), "open thinking is never paid");
  const std::optional<FinalAnswer> found = find_final_answer(trace);
  if (!found) return;
  require(found->candidates > 0 && !found->parts.empty(), "an answer has a candidate");
  for (const std::vector<Span>& spans : {found->parts, found->earlier, {found->span}}) {
    for (const auto [start, end] : spans)
      require(start < end && end <= trace.size(), "an answer is in its text");
  }
}

void check_solutions(std::string_view field) {
  std::size_t bytes = 0;
  for (const std::string& solution : published_solutions(field)) {
    require(solution.find_first_not_of(" \t\n") != solution.npos, "no solution is blank");
    bytes += solution.size();
  }
  require(bytes <= field.size() + 1, "cleaning adds only the last line end");
}

void check_chat(std::string_view query, std::string_view prompt) {
  require(without_chat_tokens(query).size() <= query.size(), "removing chat tokens adds nothing");
  const std::optional<std::string_view> response = after_prompt(query, prompt);
  require(!response || (lies_within(*response, query) && query.ends_with(*response)),
          "the response is the query's end");
}

}  // namespace

// The first line serves as the gold answer and as the prompt of the rest.
void check_properties(std::string_view input) {
  const std::string_view first_line = input.substr(0, input.find('\n'));
  const std::string_view rest = input.substr(first_line.size());
  check_answers(rest, first_line);
  check_solutions(input);
  check_chat(rest, first_line);
}

}  // namespace libreward
