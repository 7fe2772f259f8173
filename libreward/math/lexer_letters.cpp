// How the lexer tells words, functions and variables apart.

#include <string>

#include "math/characters.h"
#include "math/lexer.h"

namespace libreward::math {
namespace {

bool is_calculating(char c) { return is_among(c, "+-*/=^<>"); }

bool opens_arguments(std::string_view text) { return text.starts_with('(') || text.starts_with("\\left("); }

bool may_follow_article(std::string_view text) {
  if (!take(text, " ")) return false;
  const std::string_view word = text.substr(0, count_leading(text, is_letter));
  if (word.empty()) return is_digit(char_at(text, 0)) || text.starts_with('$');
  const Meaning* meaning = meaning_of_word(caseless_name_of(word));
  return !meaning || meaning->sense != Sense::joiner;
}

}  // namespace

void Lexer::read_letters() {
  std::size_t bytes = count_leading(rest_, is_letter);
  const std::string_view letters = rest_.substr(0, bytes);
  if (bytes == 1 && read_times_letter()) return;
  if (bytes > 1 && read_call(letters)) return;
  if (letters == "negative" && peek(bytes) == ' ' && is_digit(peek(bytes + 1))) {
    emit(Kind::sign, bytes + 1, Sense::minus);
    return;
  }
  const std::uint64_t name = caseless_name_of(letters);
  const Meaning* meaning = meaning_of_word(name);
  const bool is_segment = bytes > 1 && bytes <= 4 && std::ranges::all_of(letters, is_upper);
  if (meaning && bytes > 1 && !meaning->is_word() && !is_segment) return read_meaning(*meaning, bytes);
  // In mathematics, 2at is a product and 2 at is not.
  const bool is_known = meaning && bytes > 1 &&
                        (bytes > 2 || in_prose() || (spaced_ && !is_segment && !previous().is_operator()));
  if (!is_known && are_variables(letters)) {
    if (!is_segment) {
      for (const char& letter : letters) read_variable(1, name_of({&letter, 1}));
      return;
    }
    // AB and BA are one length.
    std::string sorted(letters);
    std::ranges::sort(sorted);
    return read_variable(bytes, name_of(sorted));
  }
  while (is_among(peek(bytes), "'-_") && is_letter(peek(bytes + 1)))
    bytes += 1 + count_leading(rest_.substr(bytes + 1), is_letter);
  const bool has_sense = meaning && meaning->is_word() && bytes == letters.size();
  Token& word = emit(Kind::word, bytes, has_sense ? meaning->sense : Sense::none);
  word.name = name;
  word.measure = has_sense ? meaning->measure : 0;
}

// A function that is written without a backslash, as in gcd(4, 6) or \text{lcm}(4, 6).
bool Lexer::read_call(std::string_view letters) {
  std::string_view after = rest_.substr(letters.size());
  if (text_depth_ > 0) take(after, "}");
  if (!opens_arguments(after)) return false;
  std::string command = "\\";
  for (const char letter : letters) command += lowered(letter);
  const Meaning* meaning = meaning_of_symbol(name_of(command));
  if (meaning && (meaning->kind == Kind::function || meaning->kind == Kind::prefix)) {
    read_meaning(*meaning, letters.size());
    return true;
  }
  if (letters.size() <= 2 || (letters.size() == 3 && !in_prose())) return false;
  emit(Kind::function, letters.size(), Sense::opaque).name = name_of(command);
  return true;
}

bool Lexer::are_variables(std::string_view letters) const {
  const std::size_t count = letters.size();
  if (count > 3) {
    const auto breaks_order = [](char one, char next) { return next != one + 1; };
    return count <= 5 && std::ranges::adjacent_find(letters, breaks_order) == letters.end();
  }
  if (!in_prose()) return true;
  const char next = peek(count);
  if (count == 1) {
    if (text_depth_ > 0 && previous().ends_operand())
      return is_lower(letters[0]) && !is_among(letters[0], "aghlmpst");
    if (text_depth_ > 0) return next != ' ' || !is_letter(peek(2));
    if (previous().is(Kind::word) && !spaced_) return false;
    if (next == '\'' && is_letter(peek(2))) return false;
    return !is_among(letters[0], "aAI") || previous().is_operator() || !may_follow_article(rest_.substr(1));
  }
  if (text_depth_ > 0) return false;
  const bool follows = previous().is_operator() || previous().is(Kind::relation) ||
                       previous().is(Sense::group) || previous().is(Kind::prefix) ||
                       (previous().ends_operand() && !spaced_);
  const bool precedes = is_calculating(next == ' ' ? peek(count + 1) : next) &&
                        !(next == '-' && is_letter(peek(count + 1)) && !follows);
  if (count == 2 || std::ranges::all_of(letters, is_upper)) return follows || precedes;
  return next == '^' || (follows && letters.find_first_of("eiou") == std::string_view::npos &&
                         is_lower(letters[0]) && letters.find('a', 1) == std::string_view::npos);
}

void Lexer::read_variable(std::size_t bytes, std::uint64_t name) {
  const char letter = bytes == 1 ? rest_[0] : '\0';
  std::size_t end = bytes;
  while (peek(end) == '\'') ++end;
  if (peek(end) == '_') end += 1 + argument_bytes(end + 1);
  for (const char& c : rest_.substr(bytes, end - bytes)) {
    if (!is_among(c, "{} ")) name = name_of({&c, 1}, name);
  }
  // The subscripts ₀ to ₉.
  for (; rest_.substr(end).starts_with("\xE2\x82") && (peek(end + 2) & 0xF0) == 0x80; end += 3) {
    const char digit = static_cast<char>('0' + (peek(end + 2) & 0xF));
    name = name_of({&digit, 1}, end == bytes ? name_of("_", name) : name);
  }
  const std::string_view after = rest_.substr(end);
  const std::string_view arguments = after.substr(0, max_argument_bytes);
  if (end == 1 && is_among(letter, "ei")) {
    emit(Kind::constant, end, letter == 'e' ? Sense::euler : Sense::imaginary).name = name;
  } else if (end == 1 && letter == 'C' && after.starts_with('(') &&
             arguments.find(',') < arguments.find(')')) {
    emit(Kind::function, end, Sense::binomial).name = name;
  } else if (opens_arguments(after) && (is_among(letter, "fghEFGNPQST") || rest_.starts_with("\\phi"))) {
    emit(Kind::function, end, Sense::opaque).name = name;
  } else {
    emit(Kind::variable, end).name = name;
  }
}

// The x of 12 x 3.
bool Lexer::read_times_letter() {
  if (lowered(rest_[0]) != 'x' || previous().is(Kind::variable)) return false;
  if (!previous().ends_operand() && !(previous().is(Kind::word) && !previous().is(Sense::joiner)))
    return false;
  std::string_view after = rest_.substr(1);
  if (take(after, " ") != spaced_) return false;
  if (!take(after, "$")) take(after, "\\$");
  if (!starts_amount(after) && !(spaced_ && in_prose() && after.starts_with('('))) return false;
  emit(Kind::times, 1);
  return true;
}

}  // namespace libreward::math
