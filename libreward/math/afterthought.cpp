#include "math/afterthought.h"

#include <algorithm>
#include <cmath>

#include "math/answer.h"
#include "math/characters.h"
#include "math/judge.h"
#include "math/markers.h"
#include "math/statement.h"
#include "math/vocabulary.h"
#include "math/wording.h"

namespace libreward::math {
namespace {

constexpr std::size_t max_lead_bytes = 60;
constexpr std::size_t max_sentence_bytes = 200;

// The words between an answer and a second guess.
struct Lead {
  bool hedges = false;
  bool corrects = false;
  bool is_loose = false;  // Its words also open sentences that guess nothing.
  bool starts_sentence = false;
  Measure measure = 0;  // Of the first answer's unit.
};

bool only_leads(std::string_view word) {
  constexpr std::string_view others[] = {"it",   "that",   "s",    "also", "even",
                                         "well", "should", "mean", "i",    "another"};
  const auto is_word = [&](std::string_view other) { return std::ranges::equal(word, other, {}, lowered); };
  return has_role(word, Role::fills) || has_role(word, Role::introduces) ||
         std::ranges::any_of(others, is_word);
}

Lead take_lead(std::string_view& rest) {
  Lead lead;
  const std::size_t size = rest.size();
  for (std::size_t units = 0; !rest.empty() && size - rest.size() < max_lead_bytes;) {
    const bool is_open = lead.hedges || lead.corrects;
    const std::size_t letters = count_leading(rest, is_letter);
    const std::size_t bytes =
        letters > 0 ? letters : count_leading(rest, [](char c) { return (c & 0x80) != 0; });
    const std::string_view word = rest.substr(0, bytes);
    if (word.empty()) {
      if (!is_open && take(rest, "</answer>")) continue;
      if (!is_space(rest[0]) && !is_among(rest[0], is_open ? ",:!'*" : "$\\)](,*.!;")) break;
      lead.starts_sentence |= is_among(rest[0], ".!\n");
      rest.remove_prefix(1);
      continue;
    }
    if (lead.hedges && word == "no") break;
    if (has_role(word, Role::hedges) || word == "may" || word == "possibility") {
      lead.hedges = true;
      lead.is_loose |= letters == 0;
    } else if (has_role(word, Role::corrects) && caseless_name_of(word) != name_of("not")) {
      lead.corrects = lead.is_loose = true;
    } else if (!only_leads(word)) {
      if (is_open || lead.starts_sentence || ++units > 2) break;
      if (const Meaning* meaning = meaning_of_word(caseless_name_of(word))) lead.measure = meaning->measure;
    }
    rest.remove_prefix(bytes);
  }
  return lead;
}

// As "C", "six", "no" and "x = 6" are.
bool is_only_answer(std::string_view statement) {
  constexpr std::size_t max_bytes = 8;
  if (statement.size() > max_bytes || !is_letter(char_at(statement, 0))) return false;
  const Answer read = read_answer(statement);
  return read.choices.size() == 1 || read.text == "yes" || read.text == "no" || answer_value(statement);
}

std::optional<std::string_view> opening_number(std::string_view statement, const Lead& lead) {
  const std::optional<std::string_view> number = stated_formula(statement, false);
  if (!number || is_letter(statement[0]) || std::ranges::none_of(*number, is_digit)) return std::nullopt;
  // "Alternatively, 2 + 3 = 5" opens another solution, and "But 6 of them left" goes on with the story.
  if (lead.starts_sentence && statement.find('=') != statement.npos) return std::nullopt;
  const bool goes_on = statement.size() > number->size() + 4 || (number->back() & 0x80) != 0;
  return lead.is_loose && goes_on ? std::nullopt : number;
}

Measure measure_of(std::string_view answer) {
  const Answer read = read_answer(answer);
  return read.readings.empty() ? 0 : read.readings.back().measure;
}

}  // namespace

std::optional<Remarked> split_remark(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" *}") + 1);
  if (!text.ends_with(')')) return std::nullopt;
  std::size_t open = text.size() - 1;
  for (std::size_t depth = 1; depth > 0;) {
    if (open-- == 0) return std::nullopt;
    if (text[open] == ')') ++depth;
    if (text[open] == '(') --depth;
  }
  if (open == 0 || !is_space(text[open - 1])) return std::nullopt;
  const std::string_view remark = text.substr(open + 1, text.size() - open - 2);
  if (qualifies(remark) || mentions(remark, Role::conditions)) return std::nullopt;
  std::string_view head = trimmed(text.substr(0, open));
  constexpr std::string_view text_command = "\\text{";
  if (head.ends_with(text_command)) head.remove_suffix(text_command.size());
  return Remarked{head, remark};
}

bool is_rounding(std::string_view written, std::string_view answer) {
  const std::size_t point = written.find('.');
  const bool is_percent = written.find('%') != written.npos;
  const std::size_t decimals =
      (point == written.npos ? 0 : count_leading(written.substr(point + 1), is_digit)) + (is_percent ? 2 : 0);
  if (decimals == 0) return false;
  const std::optional<double> exact = answer_value(answer), rounded = answer_value(written);
  // Points and lists are not compared, and a percentage may restate a bare number.
  if (!exact || !rounded) return !exact && !rounded;
  const auto is_near = [&](double value) {
    return std::abs(value - *rounded) < 0.999 * std::pow(0.1, decimals);
  };
  return is_near(*exact) || (is_percent && is_near(*exact / 100));
}

std::optional<std::string_view> second_guess(std::string_view answer, std::string_view rest) {
  const Lead lead = take_lead(rest);
  if (!lead.hedges && !lead.corrects) return std::nullopt;
  rest = rest.substr(0, max_sentence_bytes);
  const std::string_view statement = statement_after(Marker::Form::phrase, rest.substr(0, rest.find('?')));
  const std::optional<std::string_view> guess =
      is_only_answer(statement) ? statement : opening_number(statement, lead);
  if (!guess) return std::nullopt;
  const Measure own = lead.measure != 0 ? lead.measure : measure_of(answer), other = measure_of(*guess);
  if ((own != 0 && other != 0 && own != other) || is_rounding(*guess, answer)) return std::nullopt;
  return guess;
}

bool supposes_other_case(std::string_view gap, std::string_view after) {
  const std::size_t start = std::max(gap.find_last_of("!?\n") + 1, gap.rfind(". ") + 1);
  if (gap.size() - start > max_sentence_bytes) return false;
  const std::string_view sentence = gap.substr(start);
  after = after.substr(0, std::min(after.substr(0, max_lead_bytes).find_first_of(".\n"), max_lead_bytes));
  const auto says = [&](std::string_view words) { return sentence.find(words) != sentence.npos; };
  const bool supposes = mentions(sentence, Role::conditions) || mentions(after, Role::conditions) ||
                        says("'s answer") || says("In case") || (says("For ") && says("="));
  return supposes && !mentions(gap.substr(0, start), Role::corrects);
}

}  // namespace libreward::math
