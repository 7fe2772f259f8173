#include "text/answers.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <regex>
#include <string>

namespace libreward {
namespace {

constexpr std::size_t absent = std::string_view::npos;
// It also bounds the recursion of std::regex.
constexpr std::size_t max_number_bytes = 200;
constexpr std::string_view box_commands[] = {"\\boxed", "\\fbox", "\\framebox"};

// `rest` follows a box command. `\boxed 5` is valid LaTeX too.
std::optional<std::string_view> box_content(std::string_view rest) {
  rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
  if (!rest.starts_with('{')) {
    const std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789"));
    return digits.empty() ? std::nullopt : std::optional(digits);
  }
  for (std::size_t i = 0, depth = 0; i < rest.size(); ++i) {
    if (rest[i] == '\\')
      ++i;
    else if (rest[i] == '{')
      ++depth;
    else if (rest[i] == '}' && --depth == 0)
      return rest.substr(1, i - 1);
  }
  return std::nullopt;
}

// Just past the last `marker`, which is in lower case, or 0.
std::size_t past_last(std::string_view text, std::string_view marker) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; };
  const auto found = std::ranges::find_end(text, marker, {}, lower);
  return found.empty() ? 0 : found.end() - text.begin();
}

// The first line of `rest` with something on it, up to the end of its first sentence.
std::optional<std::string_view> stated_after(std::string_view rest) {
  for (const std::string_view opening : {"is", "<answer>", "\\[", "$$", ""}) {
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n:*"), rest.size()));
    if (rest.starts_with(opening)) rest.remove_prefix(opening.size());
  }
  rest = rest.substr(0, std::min({rest.find_first_of("\r\n"), rest.find("</"), rest.find(". ")}));
  return rest.empty() ? std::nullopt : std::optional(rest);
}

// Without what only sets the look of an answer.
std::string undressed(std::string_view answer) {
  static const std::regex dressing(
      R"(\\(left|right|displaystyle|[!,;:$%()\[\]])|\\(text|textbf|mathrm|mathbf|mbox)(?=\{)|\^\{?\\circ\}?|°|\*\*|[$%])");
  static const std::regex fraction(R"(\\[dt]frac)");
  static const std::regex minus("−");
  std::string text = std::regex_replace(std::string(answer), dressing, "");
  return std::regex_replace(std::regex_replace(text, fraction, "\\frac"), minus, "-");
}

double decimal(std::string digits) {
  std::erase_if(digits, [](char c) { return c == ',' || c == '{' || c == '}' || c == ' '; });
  double value = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return value;
}

std::string spelling(std::string_view answer) {
  std::string text = answer.size() > max_number_bytes ? std::string(answer) : undressed(answer);
  std::erase_if(text, [](char c) { return c == ' ' || c == '{' || c == '}'; });
  if (text.ends_with('.')) text.pop_back();
  return text;
}

}  // namespace

std::optional<std::string_view> first_box(std::string_view text) {
  for (std::size_t at = text.find('\\'); at != absent; at = text.find('\\', at + 1)) {
    for (const std::string_view command : box_commands) {
      if (text.substr(at).starts_with(command)) return box_content(text.substr(at + command.size()));
    }
  }
  return std::nullopt;
}

std::optional<std::string_view> final_answer(std::string_view trace) {
  std::size_t box = 0;
  for (const std::string_view command : box_commands) box = std::max(box, past_last(trace, command));
  if (const std::size_t marker = past_last(trace, "final answer"); marker > box) {
    const auto stated = stated_after(trace.substr(marker));
    // After a box, "that is my final answer" states nothing new.
    if (stated && (box == 0 || numeric_value(*stated))) return stated;
  }
  if (box > 0) return box_content(trace.substr(box));
  // Four hashes also open a Markdown heading, so they count only before a number.
  const auto hashed = stated_after(trace.substr(past_last(trace, "\n####")));
  if (past_last(trace, "\n####") > 0 && hashed && numeric_value(*hashed) &&
      trace.find_first_not_of(" .\t\r\n", hashed->end() - trace.begin()) == absent) {
    return hashed;
  }
  for (const std::string_view marker : {"<answer>", "answer is"}) {
    if (const std::size_t end = past_last(trace, marker)) return stated_after(trace.substr(end));
  }
  return std::nullopt;
}

std::optional<double> numeric_value(std::string_view answer) {
  static const std::string digits = R"((\d{1,3}(?:(?:,|\{,\})\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+))";
  static const std::string argument = R"(\s*(\{\s*-?\d+\s*\}|\d))";
  // A unit is a word, so that the 2 of "2 i" or "2 x" does not pass for a number.
  static const std::regex number(
      R"([\s{]*(?:[^=]{1,20}=)?\s*([+-]?)\s*)" + digits + R"(?(?:\s*/\s*)" + digits + R"(|\s*\\frac)" +
      argument + argument + R"()?(?:[\s{\\]+(?!pi|sqrt|infty)[A-Za-z]{2,}[A-Za-z ]*\}?(?:\^\d)?)?[\s}.]*)");
  if (answer.size() > max_number_bytes) return std::nullopt;
  const std::string text = undressed(answer);
  std::smatch parts;
  if (!std::regex_match(text, parts, number) || (!parts[2].matched && !parts[4].matched)) return std::nullopt;
  double value = decimal(parts[2]);
  if (parts[3].matched) value /= decimal(parts[3]);
  if (parts[4].matched) value += decimal(parts[4]) / decimal(parts[5]);
  if (!std::isfinite(value)) return std::nullopt;
  return parts[1] == "-" ? -value : value;
}

std::optional<std::string_view> judgeable_part(std::string_view answer) {
  if (numeric_value(answer)) return answer;
  const auto stated = final_answer(answer);
  return stated && numeric_value(*stated) ? stated : std::nullopt;
}

std::optional<bool> ends_in_answer(std::string_view trace, std::string_view answer) {
  const auto stated = final_answer(trace);
  if (!stated) return false;
  if (const auto expected = numeric_value(answer)) {
    const auto value = numeric_value(*stated);
    return value && std::abs(*value - *expected) <= 1e-15 * std::abs(*expected);
  }
  return spelling(*stated) == spelling(answer) ? std::optional(true) : std::nullopt;
}

}  // namespace libreward
