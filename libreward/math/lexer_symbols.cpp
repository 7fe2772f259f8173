// How the lexer reads commands, delimiters, punctuation and Unicode.

#include <utility>

#include "math/characters.h"
#include "math/lexer.h"
#include "text/utf8.h"

namespace libreward::math {

void Lexer::read_command() {
  const std::size_t letters = count_leading(rest_.substr(1), is_letter);
  const std::string_view command = rest_.substr(0, 1 + std::max<std::size_t>(letters, 1));
  if (letters == 0) {
    const char c = peek(1);
    if (is_among(c, "()[]")) {
      if (is_answer_) return skip(2);
      mode_ = c == '(' ? Mode::bracket : c == '[' ? Mode::display : Mode::prose;
      emit(Kind::pause, 2);
    } else if (c == '\\' && is_answer_ && !in_matrix_ && count_leading(rest_.substr(2), is_letter) > 1) {
      // A command whose backslash was escaped once too often.
      rest_.remove_prefix(1);
    } else if (c == '\\') {
      emit(in_matrix_ ? Kind::comma : Kind::pause, 2, Sense::row);
    } else if (is_space(c) || c == '\0') {
      skip(1);
    } else if (!read_symbol(2)) {
      emit(Kind::unknown, 1);
    }
    return;
  }
  if (command == "\\begin" || command == "\\end") return read_environment(command == "\\begin");
  std::string_view after = rest_;
  if (std::optional<Literal> fraction = take_stacked_fraction(after))
    return emit_literal(Kind::fraction, std::move(*fraction), after);
  const std::size_t bytes = command.size();
  if (is_among(peek(bytes), ".=") && read_symbol(bytes + 1)) return;
  if (command == "\\mathbb" && read_symbol(bytes + argument_bytes(bytes))) return;
  if (command == "\\tag" || command == "\\label" || command == "\\hspace" || command == "\\color" ||
      command == "\\textcolor" || command == "\\phantom") {
    return skip(bytes + argument_bytes(bytes));
  }
  if (!read_symbol(bytes)) emit(Kind::unknown, bytes);
}

void Lexer::read_environment(bool begins) {
  const std::size_t command = begins ? 6 : 4;
  std::size_t bytes = command + argument_bytes(command);
  const std::string_view name = rest_.substr(command, bytes - command);
  const bool is_array = name == "{array}";
  if (begins && is_array) bytes += argument_bytes(bytes);
  if (name.find("matrix") != std::string_view::npos || (is_array && is_answer_)) {
    in_matrix_ = begins;
    if (!begins && previous().is(Sense::row)) tokens_->list.pop_back();
    emit(begins ? Kind::open : Kind::close, bytes, name == "{vmatrix}" ? Sense::determinant : Sense::matrix);
    return;
  }
  if (begins) mode_ = Mode::display;
  emit(name == "{cases}" ? Kind::stop : Kind::pause, bytes);
}

void Lexer::read_dollar() {
  if (is_answer_) return skip(1);
  if (mode_ == Mode::dollar) {
    mode_ = Mode::prose;
    emit(Kind::pause, 1);
  } else if (peek(1) == '$') {
    mode_ = mode_ == Mode::display ? Mode::prose : Mode::display;
    emit(Kind::pause, 2);
  } else if (mode_ == Mode::prose && dollar_opens_mathematics()) {
    mode_ = Mode::dollar;
    emit(Kind::pause, 1);
  } else {
    read_symbol(1);
  }
}

// A price has no partner later in its sentence, other than the next price.
bool Lexer::dollar_opens_mathematics() const {
  if (is_digit(previous_char())) return false;
  const bool padded = peek(1) == ' ';
  if (peek(1) == '<' && peek(2) == '<') return false;
  if (!starts_amount(rest_.substr(padded ? 2 : 1))) return true;
  const std::size_t partner = rest_.find('$', 1);
  if (partner == std::string_view::npos) return false;
  const std::string_view after = rest_.substr(partner + 1);
  if (padded) return !starts_amount(without_leading_space(after));
  return !is_among(rest_[partner - 1], " =") && !starts_amount(after) && !after.starts_with("<<");
}

void Lexer::read_punctuation() {
  const char c = rest_[0];
  if (read_markup()) return;
  if (text_depth_ > 0 && (c == '{' || c == '}')) {
    text_depth_ = c == '{' ? text_depth_ + 1 : text_depth_ - 1;
    rest_.remove_prefix(1);
  } else if (c == '&') {
    if (in_matrix_) {
      emit(Kind::comma, 1);
    } else if (previous().is(Kind::relation) || char_at(without_leading_space(rest_.substr(1)), 0) == '=') {
      skip(1);
    } else {
      emit(Kind::pause, 1);
    }
  } else if (c == '_') {
    emit(Kind::unknown, 1 + argument_bytes(1));
  } else if (rest_.starts_with("..") || rest_.starts_with("!!")) {
    emit(Kind::unknown, std::min(rest_.find_first_not_of(c), rest_.size()));
  } else if (c == ':' && in_prose() && !(is_digit(peek(1)) && is_digit(previous_char())) &&
             !(spaced_ && previous().ends_operand())) {
    emit(Kind::stop, 1);
  } else if (c == '!' && !spaced_ && previous().ends_operand()) {
    // An exclamation, unless its sentence goes on.
    const char next = char_at(without_leading_space(rest_.substr(1, max_argument_bytes)), 0);
    if (in_prose() && (next == '\0' || is_upper(next)))
      emit(Kind::stop, 1).doubtful = true;
    else
      read_symbol(1);
  } else {
    if (c == '^' && (read_symbol(10) || read_symbol(8) || read_symbol(6) || read_symbol(5))) return;
    if (is_among(c, "^+-=<>!") && (read_symbol(3) || read_symbol(2))) return;
    if (!read_symbol(1)) emit(Kind::unknown, 1);
  }
}

// Markdown's emphasis, and tags such as </think> and <|im_end|>.
bool Lexer::read_markup() {
  if (rest_.starts_with("**")) {
    const char before = previous_char();
    const char next = peek(before == ' ' && peek(2) == ' ' ? 3 : 2);
    if (previous().ends_operand() && (is_digit(next) || next == '(') && (before == ' ') == (peek(2) == ' '))
      emit(Kind::caret, 2);
    else
      skip(2);
    return true;
  }
  if (rest_[0] == '_' && ((spaced_ && previous().is_gap()) ||
                          !(is_letter(peek(1)) || is_digit(peek(1)) || is_among(peek(1), "{\\(")))) {
    skip(1);
    return true;
  }
  if (rest_[0] != '<') return false;
  const std::string_view tag = rest_.substr(0, rest_.substr(0, max_argument_bytes).find('>') + 1);
  const auto in_name = [](char c) { return is_letter(c) || is_among(c, "</|_>"); };
  if (tag.size() < 4 || !std::ranges::all_of(tag, in_name)) return false;
  emit(Kind::stop, tag.size());
  return true;
}

void Lexer::read_unicode() {
  std::string_view after = rest_;
  if (std::optional<Literal> fraction = take_stacked_fraction(after))
    return emit_literal(Kind::fraction, std::move(*fraction), after);
  if (std::optional<Literal> exponent = take_superscript(after)) {
    emit(Kind::caret, 0);
    return emit_literal(Kind::number, std::move(*exponent), after);
  }
  const auto [value, bytes] = first_code_point(rest_);
  if (read_symbol(bytes)) return;
  // From the ellipsis on, these blocks hold the signs of mathematics. All else is taken for a letter.
  if (value >= 0x2026 && value < 0x2C00) {
    emit(Kind::unknown, bytes);
  } else if (previous().is(Kind::word) && !spaced_) {
    Token& word = tokens_->list.back();
    word.name = name_of(rest_.substr(0, bytes), word.name);
    word.end += bytes;
    rest_.remove_prefix(bytes);
  } else {
    const std::uint64_t name = name_of(rest_.substr(0, bytes));
    emit(Kind::word, bytes).name = name;
  }
}

bool Lexer::read_symbol(std::size_t bytes) {
  const Meaning* meaning =
      bytes <= rest_.size() ? meaning_of_symbol(name_of(rest_.substr(0, bytes))) : nullptr;
  if (meaning) read_meaning(*meaning, bytes);
  return meaning != nullptr;
}

void Lexer::read_meaning(const Meaning& meaning, std::size_t bytes) {
  const auto [kind, sense, measure, name] = meaning;
  if (kind == Kind::blank) {
    skip(bytes);
  } else if (kind == Kind::text) {
    const std::size_t brace = bytes + (peek(bytes) == ' ' ? 1 : 0);
    text_depth_ += peek(brace) == '{' ? 1 : 0;
    rest_.remove_prefix(peek(brace) == '{' ? brace + 1 : bytes);
  } else if (sense == Sense::unit) {
    currency_ = measure;
    if (previous().is_literal() && !spaced_) tokens_->list.back().measure = std::exchange(currency_, 0);
    rest_.remove_prefix(bytes);
  } else if (kind == Kind::variable) {
    read_variable(bytes, name);
  } else if (sense == Sense::bar) {
    const bool closes = open_bars_ > 0 && previous().ends_operand();
    open_bars_ = closes ? open_bars_ - 1 : open_bars_ + 1;
    emit(closes ? Kind::close : Kind::open, bytes, Sense::absolute);
  } else if (sense == Sense::log && (peek(bytes) == '_' || rest_.substr(bytes).starts_with(" _"))) {
    emit(Kind::logarithm, rest_.find('_') + 1, sense);
  } else if (sense == Sense::square_root && peek(bytes) == '[') {
    emit(Kind::two_operands, bytes, Sense::root);
  } else {
    emit(kind, bytes, sense).name = name;
    // (mod 5) is read as mod (5).
    std::vector<Token>& list = tokens_->list;
    if (sense == Sense::modulo && list.size() > 1 && list[list.size() - 2].is(Kind::open)) {
      Token& bracket = list[list.size() - 2];
      std::swap(bracket.kind, list.back().kind);
      std::swap(bracket.sense, list.back().sense);
    }
  }
}

// Of the braces, command or run of letters and digits that starts at `from`, as a subscript does.
std::size_t Lexer::argument_bytes(std::size_t from) const {
  const std::string_view window = rest_.substr(from, max_argument_bytes);
  if (window.starts_with('\\')) return 1 + count_leading(window.substr(1), is_letter);
  if (!window.starts_with('{')) return is_letter(char_at(window, 0)) ? 1 : count_leading(window, is_digit);
  for (std::size_t at = 0, depth = 0; at < window.size(); ++at) {
    if (window[at] == '{') ++depth;
    if (window[at] == '}' && --depth == 0) return at + 1;
  }
  return 0;
}

}  // namespace libreward::math
