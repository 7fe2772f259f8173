#include "math/lexer.h"

#include <utility>

#include "math/characters.h"

namespace libreward::math {
namespace {

std::size_t stretch_bytes(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\n') return at + 1;
    if (c == '.' && char_at(text, at + 1) == ' ') return at + 2;
    if (c == '\xE3' && text.substr(at).starts_with("。")) return at + 3;
  }
  return text.size();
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
      literal->operands = {{literal->value, rest_.substr(0, bytes)}, *denominator};
      literal->value = literal->value / denominator->value;
      kind = Kind::fraction;
    }
  }
  emit_literal(kind, std::move(*literal), after);
  tokens_->list.back().doubtful = trails_off || is_long_exponent;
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
