#include "math/final_answer.h"

#include <algorithm>
#include <set>

#include "math/afterthought.h"
#include "math/answer.h"
#include "math/boxes.h"
#include "math/characters.h"
#include "math/markers.h"
#include "math/statement.h"
#include "math/wording.h"

namespace libreward {
namespace {

using namespace math;

constexpr std::size_t max_gap_bytes = 120;
// Beyond this many, candidates are counted without being read.
constexpr std::size_t max_parts = 8;

struct Commitment {
  Span whole;  // With its box or marker.
  Span answer;
  bool is_box = false;
  bool is_vague = false;  // Words such as "the answer is unique", which count only if nothing else does.
  bool is_phrase = false;
};

Span span_of(std::string_view part, std::string_view text) {
  const auto start = static_cast<std::size_t>(part.data() - text.data());
  return {start, start + part.size()};
}

bool has_digit(std::string_view text) { return std::ranges::any_of(text, is_digit); }

// The front of "75 (3 boxes of 25), so we are done".
std::optional<std::string_view> remarked_formula(std::string_view statement) {
  const std::size_t close = statement.find("), ");
  const std::string_view front = close == statement.npos ? statement : statement.substr(0, close + 1);
  const std::string_view tail = statement.substr(front.size());
  if (!split_remark(front) || has_digit(tail) || qualifies(tail) || read_answer(front).readings.empty())
    return std::nullopt;
  return front;
}

std::optional<Commitment> stated_commitment(std::string_view text, const Marker& marker, std::size_t limit) {
  using Form = Marker::Form;
  const std::string_view statement = statement_after(marker.form, Span{marker.span.end, limit}.of(text));
  if (statement.empty()) return std::nullopt;
  const bool is_label = marker.form == Form::tag || marker.form == Form::label;
  std::optional<std::string_view> formula = stated_formula(statement, is_label);
  if (const auto remarked = remarked_formula(statement);
      remarked && (!formula || !read_answer(*remarked).choices.empty()))
    formula = remarked;
  if (marker.form == Form::hashes) {
    // Four hashes also open a Markdown heading.
    const std::string_view word = without_leading_space(statement.substr(count_leading(statement, is_digit)));
    const bool is_heading = is_letter(statement[0]) || word.starts_with(')') || word.starts_with(':') ||
                            word.starts_with("**") ||
                            (is_upper(char_at(word, 0)) && is_lower(char_at(word, 1)));
    if (is_heading || !formula) return std::nullopt;
  }
  const Span answer = span_of(formula.value_or(statement), text);
  const bool is_one_word = is_label && count_leading(statement, is_letter) == statement.size();
  const bool retracts =
      has_digit(statement) && (mentions(statement, Role::hedges) || statement.starts_with("not "));
  return Commitment{{marker.span.start, answer.end},
                    answer,
                    false,
                    !formula && !is_one_word && !retracts && marker.form != Form::tag,
                    marker.form == Form::phrase};
}

std::string_view without_delimiters_at_end(std::string_view text) {
  return text.substr(0, text.find_last_not_of(" $\\()*,") + 1);
}

// The 93 of "93 or \boxed{75}".
std::optional<Commitment> alternative_before(std::string_view text, std::string_view lead) {
  if (!lead.ends_with(" or")) return std::nullopt;
  lead = without_delimiters_at_end(lead.substr(0, lead.size() - 3));
  const std::string_view number = lead.substr(lead.find_last_of(" \n$(") + 1);
  if (number.empty() || !std::ranges::all_of(number, is_digit)) return std::nullopt;
  return Commitment{span_of(number, text), span_of(number, text)};
}

std::vector<Commitment> find_commitments(std::string_view text, const std::vector<Box>& boxes) {
  const std::vector<Marker> markers = find_markers(text);
  std::vector<Commitment> commitments;
  auto marker = markers.begin();
  for (std::size_t index = 0; index <= boxes.size(); ++index) {
    const std::size_t next_box = index < boxes.size() ? boxes[index].whole.start : text.size();
    for (; marker != markers.end() && marker->span.start < next_box; ++marker) {
      const bool in_box = index > 0 && marker->span.start < boxes[index - 1].whole.end;
      const std::size_t limit =
          std::min(marker + 1 == markers.end() ? text.size() : (marker + 1)->span.start, next_box);
      if (in_box || limit < marker->span.end) continue;
      if (const auto stated = stated_commitment(text, *marker, limit)) commitments.push_back(*stated);
    }
    if (index == boxes.size()) break;
    const Box& box = boxes[index];
    const std::string_view lead =
        without_delimiters_at_end(Span{index > 0 ? boxes[index - 1].whole.end : 0, box.whole.start}.of(text));
    const auto earlier = alternative_before(text, lead);
    if (earlier && (commitments.empty() || commitments.back().whole.end <= earlier->whole.start))
      commitments.push_back(*earlier);
    if (!lead.ends_with(" not") && !lead.ends_with("n't"))
      commitments.push_back({box.whole, box.content, true});
  }
  if (!std::ranges::all_of(commitments, &Commitment::is_vague))
    std::erase_if(commitments, [](const Commitment& one) { return one.is_vague; });
  return commitments;
}

// A phrase about some other case overrules no box or label, and no answer just before it. Nor does a label
// overrule a box, if its own sentence opens with such a case.
void drop_asides(std::string_view text, std::vector<Commitment>& commitments, std::size_t reply) {
  std::vector<Commitment> kept;
  std::size_t previous_end = 0;
  for (const Commitment& one : commitments) {
    const bool may_be_aside = !kept.empty() && (one.is_phrase || (!one.is_box && kept.back().is_box)) &&
                              previous_end <= one.answer.start &&
                              (kept.back().whole.start >= reply || one.whole.start < reply) &&
                              (!kept.back().is_phrase || one.answer.start - previous_end <= max_gap_bytes);
    if (!may_be_aside ||
        !supposes_other_case(Span{previous_end, one.answer.start}.of(text),
                             one.is_phrase ? text.substr(one.answer.end) : std::string_view()))
      kept.push_back(one);
    previous_end = one.whole.end;
  }
  commitments = std::move(kept);
}

// What no marker announces: a second guess after the last answer, or "42 is the answer".
std::optional<Commitment> closing_commitment(std::string_view text,
                                             const std::vector<Commitment>& commitments) {
  const std::optional<std::string_view> formula =
      commitments.empty()
          ? stated_formula(clause_called_the_answer(text), false)
          : second_guess(commitments.back().answer.of(text), text.substr(commitments.back().whole.end));
  if (!formula) return std::nullopt;
  return Commitment{span_of(*formula, text), span_of(*formula, text)};
}

// Whether the text between two answers holds no work and no correction: only punctuation, names and "and".
bool only_connects(std::string_view gap) {
  constexpr std::string_view connectors[] = {"The",  "the",  "Final", "final", "answer",
                                             "then", "also", "as",    "well"};
  while (!gap.empty()) {
    take(gap, "</");
    const bool is_command = take(gap, "\\");
    const std::string_view word = gap.substr(0, count_leading(gap, is_letter));
    const bool connects =
        word.size() <= 1 || has_role(word, Role::lists) || std::ranges::count(connectors, word) > 0;
    if (is_command ? word.size() > 1 && !word.starts_with("text") && !word.ends_with("quad") : !connects)
      return false;
    if (is_among(char_at(gap, 0), "+/^") || (char_at(gap, 0) & 0x80) != 0)
      return has_role(gap, Role::lists) && gap.size() < 12;
    gap.remove_prefix(std::min(std::max<std::size_t>(word.size(), 1), gap.size()));
  }
  return true;
}

bool are_one_hedge(std::string_view text, const Commitment& first, const Commitment& second) {
  if (second.whole.start < first.whole.end) return false;
  const std::string_view gap = Span{first.whole.end, second.whole.start}.of(text);
  if (gap.size() > max_gap_bytes || first.is_vague) return false;
  if (first.is_box && second.is_box && supposes_other_case(gap, {})) return true;
  if (mentions(gap, Role::corrects)) return false;
  if (mentions(gap, Role::hedges)) return true;
  // The 1 of "\boxed{1} = \boxed{2}" is a step.
  const std::size_t content = std::min(gap.find_first_not_of(" $\\)"), gap.size());
  return first.is_box == second.is_box && only_connects(gap) && char_at(gap, content) != '=';
}

std::size_t count_candidates(std::string_view text, std::vector<Span>& parts) {
  std::set<std::string_view> spellings;
  std::erase_if(parts, [&](const Span& part) { return !spellings.insert(part.of(text)).second; });
  if (parts.size() > max_parts) return parts.size();
  std::vector<Answer> different;
  std::erase_if(parts, [&](const Span& part) {
    Answer answer = read_answer(part.of(text));
    if (std::ranges::any_of(different, [&](const Answer& seen) {
          return answers_agree(answer, seen) || answers_agree(seen, answer);
        }))
      return true;
    different.push_back(std::move(answer));
    return false;
  });
  std::size_t count = 0;
  for (const Answer& answer : different) count += answer.candidates();
  return count;
}

}  // namespace

std::optional<FinalAnswer> find_final_answer(std::string_view text) {
  const std::optional<std::size_t> thinking = end_of_thinking(text);
  if (!thinking) return std::nullopt;
  const Boxes boxes = find_boxes(text);
  std::vector<Commitment> commitments = find_commitments(text, boxes.closed);
  drop_asides(text, commitments, *thinking);
  if (const auto closing = closing_commitment(text, commitments)) commitments.push_back(*closing);
  if (commitments.empty() || boxes.last_unclosed > commitments.back().whole.start) return std::nullopt;
  // A reply without a marked answer leaves the thinking's in force only if it names no number and denies
  // nothing.
  const std::string_view reply = text.substr(*thinking);
  const bool in_thinking = commitments.back().whole.start < *thinking;
  if (in_thinking && (has_digit(reply) || mentions(reply, Role::denies))) {
    const std::string_view inside = trimmed(commitments.back().answer.of(text));
    const std::string_view last_line = trimmed(reply).substr(trimmed(reply).rfind('\n') + 1);
    const auto restated = stated_formula(last_line, true);
    if (!restated || !answers_agree(read_answer(*restated), read_answer(inside))) return std::nullopt;
  }
  std::size_t first = commitments.size() - 1;
  while (first > 0 && (in_thinking || commitments[first - 1].whole.start >= *thinking) &&
         are_one_hedge(text, commitments[first - 1], commitments[first])) {
    --first;
  }
  FinalAnswer found;
  for (std::size_t index = 0; index < commitments.size(); ++index)
    (index < first ? found.earlier : found.parts).push_back(commitments[index].answer);
  found.candidates = count_candidates(text, found.parts);
  found.span = {found.parts.front().start, found.parts.back().end};
  return found;
}

std::string_view final_answer_text(std::string_view text) {
  const std::optional<FinalAnswer> found = find_final_answer(text);
  return found ? found->span.of(text) : std::string_view();
}

}  // namespace libreward
