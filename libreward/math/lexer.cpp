#include "math/lexer.h"

#include <string>
#include <utility>

#include "math/characters.h"
#include "text/utf8.h"

namespace libreward::math {
namespace {

constexpr std::size_t absent = std::string_view::npos;
// Bounds every look ahead for a closing brace or tag.
constexpr std::size_t max_argument_bytes = 48;

std::size_t stretch_bytes(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\n') return at + 1;
    if (c == '.' && char_at(text, at + 1) == ' ') return at + 2;
    if (c == '\xE3' && text.substr(at).starts_with("。")) return at + 3;
  }
  return text.size();
}

bool is_calculating(char c) { return is_among(c, "+-*/=^<>"); }

bool opens_arguments(std::string_view text) { return text.starts_with('(') || text.starts_with("\\left("); }

bool starts_amount(std::string_view text) {
  take(text, ".");
  return is_digit(char_at(text, 0));
}

bool may_follow_article(std::string_view text) {
  if (!take(text, " ")) return false;
  const std::string_view word = text.substr(0, count_leading(text, is_letter));
  if (word.empty()) return is_digit(char_at(text, 0)) || text.starts_with('$');
  const Meaning* meaning = meaning_of_word(caseless_name_of(word));
  return !meaning || meaning->sense != Sense::joiner;
}

}  // namespace

bool Lexer::next(Tokens& tokens) {
  const auto start = static_cast<std::size_t>(rest_.data() - text_.data());
  if (start == text_.size()) return false;
  const std::string_view stretch = text_.substr(start, stretch_bytes(text_.substr(start)));
  const bool starts_line = start == 0 || text_[start - 1] == '\n';
  tokens.list.clear();
  tokens.literals.clear();
  tokens_ = &tokens;
  rest_ = stretch;
  if (mode_ == Mode::prose) skip_list_marker();
  read_stretch(rest_);
  emit(Kind::pause, 0);
  if (stretch.ends_with('\n')) {
    // A delimiter that is never closed must not turn the rest of the text into mathematics.
    const bool blank_line = starts_line && trimmed(stretch).empty();
    if (mode_ != Mode::display || blank_line) mode_ = Mode::prose;
    in_matrix_ &= !blank_line;
    text_depth_ = 0;
  }
  return true;
}

Tokens Lexer::read_answer(std::string_view answer, Separators separators) {
  Tokens tokens;
  Lexer lexer(answer);
  lexer.tokens_ = &tokens;
  lexer.mode_ = Mode::display;
  lexer.separators_ = separators;
  lexer.is_answer_ = true;
  lexer.read_stretch(answer);
  return tokens;
}

Tokens Lexer::read_sentence(std::string_view sentence) {
  Tokens tokens;
  Lexer lexer(sentence);
  lexer.tokens_ = &tokens;
  lexer.read_stretch(sentence);
  return tokens;
}

void Lexer::read_stretch(std::string_view stretch) {
  rest_ = stretch;
  spaced_ = true;
  currency_ = 0;
  open_bars_ = 0;

  while (!rest_.empty()) {
    const char c = rest_[0];
    if (is_space(c)) {
      skip(1);
    } else if (is_letter(c)) {
      read_letters();
    } else if (starts_with_digit(rest_) || (c == '.' && is_digit(peek(1)) && !is_letter(previous_char()))) {
      read_number();
    } else if (c == '\\') {
      read_command();
    } else if (c == '$') {
      read_dollar();
    } else if (static_cast<unsigned char>(c) < 0x80) {
      read_punctuation();
    } else {
      read_unicode();
    }
  }
}

void Lexer::skip_list_marker() {
  const std::size_t indent = std::min(rest_.find_first_not_of(" \t#*"), rest_.size());
  std::string_view after = rest_.substr(indent);
  const std::size_t digits = count_leading(after, is_digit);
  const bool starts_line = rest_.data() == text_.data() || previous_char() == '\n';
  if (digits == 1 || digits == 2) {
    after.remove_prefix(digits);
    if ((take(after, ".") || take(after, ")")) && (after.empty() || is_space(after[0]) || after[0] == '*'))
      emit(Kind::stop, rest_.size() - after.size());
  } else if (after = without_leading_space(rest_); starts_line && (take(after, "- ") || take(after, "* "))) {
    emit(Kind::stop, rest_.size() - after.size());
  }
}

void Lexer::read_number() {
  const Token& before = previous();
  std::string_view after = rest_;
  // The 2,300 of 1,2,300 is no number.
  const bool in_list =
      before.is(Kind::comma) && !spaced_ && before.start > 0 && is_digit(text_[before.start - 1]);
  std::optional<Literal> literal = take_decimal(after, in_list ? Separators::latex : separators_);
  const std::size_t bytes = rest_.size() - after.size();
  if (!literal || (before.is(Sense::label) && !is_answer_ && literal->digits == 0 && bytes <= 2)) {
    emit(literal ? Kind::stop : Kind::unknown, bytes).doubtful = !is_among(char_at(after, 0), ":.*");
    return;
  }
  const bool is_bound = before.is(Kind::caret) || before.is(Kind::prefix) || before.is(Kind::function) ||
                        before.is(Kind::logarithm) || before.is(Kind::two_operands);
  // LaTeX raises only the 3 of 3^35^2.
  const bool is_long_exponent = before.is(Kind::caret) && !in_prose() && bytes > 1;
  Kind kind = Kind::number;
  bool trails_off = false;
  if (literal->digits > 0) {
    trails_off = take(after, "...") || take(after, "…") || take(after, "\\ldots") || take(after, "\\dots");
  } else if (!is_bound && literal->base == 0) {
    // 6 ÷ 2/3 divides by a fraction, and 6/2/3, 6 / 2 / 3 and 60*61/2 hold none.
    const bool may_be_numerator =
        (!before.is(Kind::times) && !before.is(Kind::divide)) || (spaced_ && char_at(after, 0) == '/');
    if (const std::optional<Rational> part = take_proper_fraction(after)) {
      literal->value = literal->value + *part;
      kind = Kind::fraction;
    } else if (const auto denominator =
                   may_be_numerator ? take_denominator(after, separators_) : std::nullopt) {
      literal->value = literal->value / *denominator;
      kind = Kind::fraction;
    }
  }
  emit_literal(kind, std::move(*literal), after);
  tokens_->list.back().doubtful = trails_off || is_long_exponent;
}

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
  return next == '^' || (follows && letters.find_first_of("eiou") == absent && is_lower(letters[0]) &&
                         letters.find('a', 1) == absent);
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
  if (name.find("matrix") != absent || (is_array && is_answer_)) {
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
  if (partner == absent) return false;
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

Token& Lexer::emit(Kind kind, std::size_t bytes, Sense sense) {
  const auto start = static_cast<std::size_t>(rest_.data() - text_.data());
  rest_.remove_prefix(bytes);
  if (kind == Kind::pause || kind == Kind::stop || kind == Kind::relation) open_bars_ = 0;
  return tokens_->list.emplace_back(Token{.kind = kind,
                                          .sense = sense,
                                          .measure = std::exchange(currency_, 0),
                                          .spaced = std::exchange(spaced_, false),
                                          .in_prose = in_prose(),
                                          .in_text = text_depth_ > 0,
                                          .start = start,
                                          .end = start + bytes});
}

void Lexer::emit_literal(Kind kind, Literal literal, std::string_view after) {
  emit(kind, rest_.size() - after.size()).name = tokens_->literals.size();
  tokens_->literals.push_back(std::move(literal));
}

void Lexer::skip(std::size_t bytes) {
  rest_.remove_prefix(bytes);
  spaced_ = true;
}

char Lexer::peek(std::size_t ahead) const { return char_at(rest_, ahead); }

char Lexer::previous_char() const { return rest_.data() == text_.data() ? '\0' : *(rest_.data() - 1); }

const Token& Lexer::previous() const {
  static constexpr Token start{.kind = Kind::pause};
  return tokens_->list.empty() ? start : tokens_->list.back();
}

}  // namespace libreward::math
