#include "math/markers.h"

#include <algorithm>
#include <array>

#include "math/characters.h"
#include "math/wording.h"

namespace libreward::math {
namespace {

using Form = Marker::Form;

constexpr std::size_t absent = std::string_view::npos;
constexpr std::size_t max_clause_bytes = 60;

constexpr std::string_view thinking_opens[] = {"<think>",     "<thinking>",           "<thought>",
                                               "<reasoning>", "<seed:think>",         "[THINK]",
                                               "◁think▷",     "<|begin_of_thought|>", "<|channel|>analysis"};
constexpr std::string_view thinking_closes[] = {
    "</think>", "</thinking>", "</thought>",         "</reasoning>",     "</seed:think>",
    "[/THINK]", "◁/think▷",    "<|end_of_thought|>", "<|channel|>final", "assistantfinal"};

std::size_t past_last(std::string_view text, std::string_view mark) {
  std::size_t end = 0;
  for (std::size_t at = 0; (at = text.find(mark, end)) != absent;) end = at + mark.size();
  return end;
}

bool take_caseless(std::string_view& text, std::string_view lower) {
  if (!std::ranges::equal(text.substr(0, lower.size()), lower, {}, lowered)) return false;
  text.remove_prefix(lower.size());
  return true;
}

bool take_word(std::string_view& text, std::string_view lower) {
  return !is_letter(char_at(text, lower.size())) && take_caseless(text, lower);
}

// Also passes over tabs and no-break spaces, which some models write in place of a space.
void skip_any(std::string_view& text, std::string_view characters) {
  do {
    text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
  } while (take(text, "\t") || take(text, "\u00A0") || take(text, "\u202F"));
}

// The few words that lead up to `end` in its clause.
std::string_view clause_before(std::string_view text, std::size_t end) {
  const std::string_view near = Span{end - std::min(end, max_clause_bytes), end}.of(text);
  return near.substr(near.find_last_of(".,;:!?\n") + 1);
}

// "is", perhaps after "to the problem", "should" or the like.
bool take_copula(std::string_view& rest) {
  if (take_word(rest, "to") || take_word(rest, "for")) {
    const std::string_view clause = rest.substr(0, max_clause_bytes);
    const std::size_t verb = clause.substr(0, clause.find_first_of(".,\n")).find(" is");
    rest.remove_prefix(verb == absent ? 0 : verb + 1);
  }
  for (const std::string_view word :
       {"here", "choice", "then", "would", "should", "must", "will", "might", "could"}) {
    if (take_word(rest, word)) skip_any(rest, " ");
  }
  return take_word(rest, "is") || take_word(rest, "are") || take_word(rest, "be") ||
         take_word(rest, "equals") || take_word(rest, "remains") || take_word(rest, "'s") ||
         take_word(rest, "comes to") || take_word(rest, "comes out to be") ||
         take_word(rest, "comes out to") || take_word(rest, "turns out to be");
}

// "Answer", or what stands for it after the right word.
bool take_answer_word(std::string_view before, std::string_view& rest) {
  if (is_letter(char_at(before, before.size() - 1))) return false;
  if (take_caseless(rest, "answer") || take_word(rest, "ans")) return true;
  const auto follows = [&](std::string_view word) {
    std::string_view last = before.substr(before.size() - std::min(before.size(), word.size()));
    return take_caseless(last, word);
  };
  return (follows("final ") && take_word(rest, "result")) ||
         (follows("correct ") && (take_word(rest, "option") || take_word(rest, "choice")));
}

// `rest` follows the word "answer", and loses what else belongs to the marker.
std::optional<Form> english_form(std::string_view clause, std::string_view& rest) {
  if ((clause.ends_with('<') || clause.ends_with("<final_")) && take(rest, ">")) return Form::tag;
  take_caseless(rest, "s");
  if (is_letter(char_at(rest, 0)) || is_letter(char_at(clause, clause.size() - 1))) return std::nullopt;
  skip_any(rest, " *_}\"");
  if (take(rest, ":") || take(rest, "：") || take(rest, "=")) return Form::label;
  if (is_among(char_at(rest, 0), "\r\n") || take(rest, "- ") || take(rest, "– ") || take(rest, "— ")) {
    // A heading, perhaps after an emoji.
    clause.remove_prefix(count_leading(clause, [](char c) { return !is_letter(c); }));
    take(clause, "textbf{");
    if (take_word(clause, "final")) skip_any(clause, " ");
    return clause.empty() ? std::optional(Form::label) : std::nullopt;
  }
  const bool is_object = clause.ends_with(" an ") && take_word(rest, "of");
  if (!(is_object || take_copula(rest)) || mentions(clause, Role::supposes) || mentions(clause, Role::denies))
    return std::nullopt;
  return Form::phrase;
}

std::optional<Form> take_chinese_marker(std::string_view& rest) {
  if (take(rest, "故选") || take(rest, "答：") || take(rest, "答:")) return Form::label;
  if (!take(rest, "答案")) return std::nullopt;
  const bool is_label = take(rest, "】");
  skip_any(rest, " *");
  if (!take(rest, "应该") && !take(rest, "应")) take(rest, "就");
  const bool has_verb = take(rest, "是") || take(rest, "为") || take(rest, "為") || take(rest, "选");
  return take(rest, "：") || take(rest, ":") || is_label || has_verb ? std::optional(Form::label)
                                                                     : std::nullopt;
}

// A quick test of two bytes in either case, as it runs on all of a trace.
bool may_start_marker(std::string_view text, std::size_t at) {
  static constexpr auto second_bytes = [] {
    std::array<char, 256> table{};
    for (const std::string_view start : {"answer", "Answer", "result", "Result", "option", "Option", "choice",
                                         "Choice", "####", "<|", "答", "故"})
      table.at(static_cast<unsigned char>(start[0])) = start[1];
    return table;
  }();
  const char second = second_bytes.at(static_cast<unsigned char>(text[at]));
  return (second | ' ') == (char_at(text, at + 1) | ' ') && second != 0;
}

std::size_t sentence_bytes(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    const char next = char_at(rest, 1);
    if (is_among(rest[0], "\r\n") || rest.starts_with("。") || (rest[0] == '<' && is_among(next, "/|")))
      return at;
    if (rest.starts_with(", i.e.")) return at;
    if (rest[0] != '.' && rest[0] != '!') continue;

    const bool ends = next == '\0' || is_space(next) || is_among(next, "*<");

    if (ends && rest[0] == '!' && (is_upper(char_at(rest, 2)) || char_at(text, at - 1) == '*')) return at;
    if (ends && rest[0] == '.' && !text.substr(0, at).ends_with("\\right")) return at;
  }
  return text.size();
}

}  // namespace

std::optional<std::size_t> end_of_thinking(std::string_view text) {
  // Decoding without special tokens leaves only the names of gpt-oss's channels.
  std::size_t opened = text.starts_with("analysis") && is_upper(char_at(text, 8)) ? 1 : 0;
  std::size_t closed = 0;
  for (const std::string_view mark : thinking_opens) opened = std::max(opened, past_last(text, mark));
  for (const std::string_view mark : thinking_closes) closed = std::max(closed, past_last(text, mark));
  if (opened > closed) return std::nullopt;
  std::string_view rest = text.substr(closed);
  take(rest, "<|message|>");
  return text.size() - rest.size();
}

std::vector<Marker> find_markers(std::string_view text) {
  std::vector<Marker> markers;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!may_start_marker(text, at)) continue;
    std::string_view rest = text.substr(at);
    std::optional<Form> form;
    if (char_at(text, at - 1) == '\n' && take(rest, "Ans. ")) {
      form = Form::label;
    } else if (take_answer_word(text.substr(0, at), rest)) {
      form = english_form(clause_before(text, at), rest);
    } else if (take(rest, "<|begin_of_box|>")) {
      form = Form::tag;
    } else if (take(rest, "####")) {
      if (!rest.starts_with('#')) form = Form::hashes;
    } else {
      form = take_chinese_marker(rest);
    }
    if (!form) continue;
    markers.push_back({{at, text.size() - rest.size()}, *form});
    at = markers.back().span.end - 1;
  }
  return markers;
}

std::string_view clause_called_the_answer(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" .!*\r\n") + 1);
  for (const std::string_view ending : {" is the answer", " is the final answer", " is the correct answer",
                                        " is my answer", " is my final answer"}) {
    if (!text.ends_with(ending)) continue;
    text.remove_suffix(ending.size());
    std::size_t start = text.rfind('\n') + 1;
    for (const std::string_view mark : {". ", "think>"}) start = std::max(start, past_last(text, mark));
    return text.substr(start);
  }
  return {};
}

std::string_view statement_after(Form form, std::string_view rest) {
  if (form == Form::tag) return trimmed(rest.substr(0, std::min(rest.find("</"), rest.find("<|"))));
  skip_any(rest, form == Form::hashes ? " \t" : " \t\r\n:*_}");
  // The point of this currency ends no sentence.
  if (take(rest, "Rs.")) skip_any(rest, " ");
  for (const auto& [opening, closing] : {std::pair("\\[", "\\]"), std::pair("$$", "$$")}) {
    if (rest.starts_with(opening))
      return rest.substr(0, std::min(rest.find(closing, 2), rest.size() - 2) + 2);
  }
  const std::string_view sentence = trimmed(rest.substr(0, sentence_bytes(rest)));
  // A numbered list, or a numbered heading.
  const bool is_numbered = sentence.size() <= 2 && is_digit(char_at(sentence, 0)) &&
                           rest.substr(sentence.size()).starts_with(". ");
  if (is_numbered && (form == Form::hashes || *(rest.data() - 1) == '\n')) return {};
  return sentence.find('?') == absent ? sentence : std::string_view();
}

}  // namespace libreward::math
