#include "text/answers.h"

#include <cmath>
#include <string>

#include "records/chat.h"
#include "reward/gold_text.h"
#include "reward/numerals.h"
#include "target.h"

namespace libreward {
namespace {

void check_answers(std::string_view trace, std::string_view answer) {
  for (const auto& found : {first_box(trace), final_answer(trace), judgeable_part(trace)}) {
    require(!found || lies_within(*found, trace), "an answer is a view into its text");
  }
  const std::optional<double> value = numeric_value(answer);
  require(!value || std::isfinite(*value), "a value is finite");
  const std::optional<bool> verdict = ends_in_answer(trace, answer);
  require(verdict || !value, "a numeric answer can always be judged");
  const std::optional<std::string_view> stated = final_answer(trace);
  require(stated || verdict == false, "a trace without an answer is wrong");
  require(!stated || !numeric_value(*stated) || ends_in_answer(trace, *stated) == true,
          "a trace ends in the number that it states");
}

void check_numerals(std::string_view text) {
  for (std::string_view rest = text; const auto numeral = take_numeral(rest);) {
    require(!numeral->spelling.empty() && lies_within(numeral->spelling, text), "a numeral is in its text");
    require(std::isfinite(numeral->value) && numeral->value >= 0, "a numeral is finite and unsigned");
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
  check_numerals(input);
  check_solutions(input);
  check_chat(rest, first_line);
}

}  // namespace libreward
