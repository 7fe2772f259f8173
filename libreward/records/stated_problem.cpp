#include "records/stated_problem.h"

#include <algorithm>
#include <unordered_set>

namespace libreward {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr auto npos = std::string_view::npos;

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return text.find(part) != npos; });
}

// Each with its closing mark. A label such as "Answer:" ends a sentence only if `at_colons`.
std::vector<std::string_view> sentences_of(std::string_view text, bool at_colons) {
  std::vector<std::string_view> sentences;
  std::size_t start = 0;
  for (std::size_t end = 1; end <= text.size(); ++end) {
    const std::string_view sentence = text.substr(start, end - start);
    const bool is_spaced = end == text.size() || text[end] == ' ';
    const bool is_over =
        sentence.ends_with('\n') || sentence.ends_with("。") ||
        (is_spaced && (sentence.ends_with('.') || sentence.ends_with('?')) && !sentence.ends_with("e.g.")) ||
        (at_colons && ((is_spaced && sentence.ends_with(':')) || sentence.ends_with("：")));
    if (!is_over && end < text.size()) continue;
    sentences.push_back(sentence);
    start = end;
  }
  return sentences;
}

bool is_about_answering(std::string_view sentence, const Words& words) {
  return words.has_any({"answer",  "answers",  "step",      "steps",    "reason",   "reasoning",
                        "think",   "thinking", "boxed",     "solution", "response", "respond",
                        "output",  "format",   "assistant", "explain",  "tags",     "work",
                        "problem", "question", "tokens",    "words"}) ||
         contains_any(sentence, {"答", "推理", "思考", "步", "题"});
}

bool is_list_number(std::string_view sentence) {
  const std::string text = Wording(sentence).text;
  constexpr std::size_t max_digits = 4;
  return sentence.ends_with('.') && text.size() <= max_digits && text.find_first_not_of(digits) == npos;
}

bool sets_a_task(std::string_view sentence) {
  return Words(sentence).has_any({"what", "how", "which", "find", "compute", "evaluate", "calculate",
                                  "simplify", "prove", "determine", "multiply", "divide", "add", "subtract",
                                  "double", "square", "round"}) ||
         contains_any(sentence, {"?", "？", "求", "多少"});
}

// Whether a sentence beside a problem could add to it, answer it or set another.
bool may_state_mathematics(std::string_view sentence) {
  if (is_list_number(sentence)) return false;
  if (contains_any(sentence, {"?", "？"})) return true;
  const Words words(sentence);
  const bool has_digit = sentence.find_first_of(digits) != npos;
  if (is_about_answering(sentence, words)) {
    // As in "an integer from 0 to 999", "at most 500 words" or "such as \boxed{42}".
    const bool is_form = words.has_any({"example", "such", "like", "tokens", "words", "format"}) ||
                         contains_any(sentence, {"e.g.", "999", "例如"});
    return (has_digit && !is_form) || words.has_any({"find", "compute", "multiply", "divide", "subtract"});
  }
  return has_digit || sentence.find_first_of("=+^$\\") != npos || sets_a_task(sentence) ||
         words.has_any({"then", "let", "suppose", "assume", "if", "instead", "result"});
}

// Words that share a sentence with the problem must be a remark on answering, or no words at all.
bool may_share_a_sentence(std::string_view part) {
  const bool is_bare =
      std::ranges::all_of(Wording(part).text, [](char c) { return c == '#' || c == '>' || c == '\''; });
  return is_bare || (is_about_answering(part, Words(part)) && !may_state_mathematics(part));
}

bool has_stop(std::string_view text) { return contains_any(text, {".", "?", "\n", "。", "？"}); }

// `gap` is the markup and punctuation between `before` and the problem.
bool starts_afresh(std::string_view before, std::string_view gap) {
  if (gap.find('\n') != npos) return true;
  const std::string line = std::string(before.substr(before.rfind('\n') + 1)) + (has_stop(gap) ? "." : "");
  std::vector<std::string_view> sentences = sentences_of(line, true);
  const auto is_label = [](std::string_view sentence) {
    return sentence.ends_with(':') || sentence.ends_with("：");
  };
  if (sentences.empty()) return true;
  if (is_label(sentences.back())) {
    return is_about_answering(sentences.back(), Words(sentences.back())) ||
           !may_state_mathematics(sentences.back());
  }
  if (!has_stop(gap) && !may_share_a_sentence(sentences.back())) return false;
  const auto label = std::ranges::find_if(sentences.rbegin(), sentences.rend(), is_label);
  return std::none_of(label.base(), sentences.end(), may_state_mathematics);
}

bool ends_for_good(std::string_view gap, std::string_view after) {
  const std::vector<std::string_view> sentences = sentences_of(after, false);
  if (sentences.empty()) return true;
  const bool goes_on = after.front() >= 'a' && after.front() <= 'z';
  if (!has_stop(gap) && (goes_on || !may_share_a_sentence(sentences.front()))) return false;
  return std::ranges::none_of(sentences, may_state_mathematics);
}

std::vector<std::string_view> numbers_in(std::string_view text) {
  std::vector<std::string_view> numbers;
  for (std::size_t start = text.find_first_of(digits); start != npos;) {
    const std::size_t end = text.find_first_not_of(digits, start);
    numbers.push_back(text.substr(start, end - start));
    start = text.find_first_of(digits, end);
  }
  return numbers;
}

// Where the text before the passage ends, and where the text after it starts.
Passage outer_bounds(std::string_view prompt, const Wording& wording, Passage passage) {
  return {passage.start == 0 ? 0 : wording.offsets[passage.start - 1] + 1,
          passage.end == wording.text.size() ? prompt.size() : wording.offsets[passage.end]};
}

}  // namespace

std::string_view original_of(std::string_view prompt, const Wording& wording, Passage passage) {
  const Passage outer = outer_bounds(prompt, wording, passage);
  return prompt.substr(outer.start, std::max(outer.start, outer.end) - outer.start);
}

bool is_whole_problem(std::string_view prompt, const Wording& wording, Passage passage) {
  const Passage outer = outer_bounds(prompt, wording, passage);
  const std::size_t first = wording.offsets[passage.start];
  const std::size_t last = wording.offsets[passage.end - 1];
  if (first < outer.start || outer.end <= last) return false;  // It starts or ends inside a symbol.
  return starts_afresh(prompt.substr(0, outer.start), prompt.substr(outer.start, first - outer.start)) &&
         ends_for_good(prompt.substr(last + 1, outer.end - last - 1), prompt.substr(outer.end));
}

bool is_last_task(std::string_view prompt, const Wording& wording, Passage passage) {
  constexpr std::size_t min_bytes = 40;
  const std::size_t last = wording.offsets[passage.end - 1];
  const std::size_t next = outer_bounds(prompt, wording, passage).end;
  if (passage.end - passage.start < min_bytes || next <= last) return false;
  const std::string_view after = prompt.substr(next);
  const bool starts_another = contains_any(after, {"\nQ:", "\nQuestion", "\nProblem", "User:"});
  return (after.empty() || has_stop(prompt.substr(last + 1, next - last - 1))) && !starts_another &&
         !sets_a_task(after);
}

bool is_lightly_reworded(const Wording& prompt, const Wording& problem) {
  const std::vector<std::string_view> offered = numbers_in(prompt.text);
  auto next = offered.begin();
  for (const std::string_view number : numbers_in(problem.text)) {
    next = std::find(next, offered.end(), number);
    if (next++ == offered.end()) return false;
  }
  // In a shorter problem, one sign or word may be all that matters.
  constexpr std::size_t min_bytes = 80;
  constexpr std::size_t piece_bytes = 6;
  constexpr double min_share = 0.85;
  if (problem.text.size() < min_bytes) return false;
  std::unordered_set<std::string_view> pieces;
  for (std::size_t i = 0; i < prompt.text.size(); ++i)
    pieces.insert(std::string_view(prompt.text).substr(i, piece_bytes));
  const std::size_t all = problem.text.size() - piece_bytes + 1;
  std::size_t shared = 0;
  for (std::size_t i = 0; i < all; ++i)
    shared += pieces.count(std::string_view(problem.text).substr(i, piece_bytes));
  return static_cast<double>(shared) >= min_share * static_cast<double>(all);
}

}  // namespace libreward
