#include "math/literals.h"

#include <string>

#include "math/characters.h"

namespace libreward::math {
namespace {

constexpr std::size_t max_digits = 4096;
constexpr std::string_view full_width_lead = "\xEF\xBC";

std::size_t take_digits(std::string_view& text, std::string& digits) {
  const std::size_t before = digits.size();
  while (starts_with_digit(text)) {
    const bool full_width = take(text, full_width_lead);
    digits += full_width ? static_cast<char>('0' + (text[0] & 0xF)) : text[0];
    text.remove_prefix(1);
  }
  return digits.size() - before;
}

bool take_separator(std::string_view& text, Separators separators) {
  if (text.empty() || !is_among(text[0], ",{\\ \xE2\xC2")) return false;
  for (const std::string_view separator : {"{,}", ",\\! ", ",\\!", "\\,", "\u2009", "\u202F"}) {
    if (take(text, separator)) return true;
  }
  if (separators == Separators::latex) return false;
  return take(text, ",") ||
         (separators == Separators::spaces && (take(text, " ") || take(text, "\\ ") || take(text, "\u00A0")));
}

void take_thousands(std::string_view& text, Separators separators, std::string& digits, Literal& literal) {
  if (digits.empty() || digits.size() > 3 || digits[0] == '0') return;
  const std::size_t leading = digits.size();
  std::string_view grouped = text;
  for (std::string_view rest = text;
       take_separator(rest, separators) && count_leading(rest, is_digit) == 3;) {
    literal.has_comma |= grouped[0] == ',' && is_digit(grouped[1]);
    take_digits(rest, digits);
    grouped = rest;
  }
  // 100,200,3 is a list.
  if (literal.has_comma && char_at(grouped, 0) == ',' && is_digit(char_at(grouped, 1))) {
    digits.resize(leading);
    literal.has_comma = false;
  } else {
    text = grouped;
  }
}

// The digits of `\overline{36}`.
std::string take_period(std::string_view& text) {
  std::string_view rest = text;
  std::string digits;
  if (!take(rest, "\\overline") && !take(rest, "\\bar") && !take(rest, "\\dot")) return {};
  const bool braced = take(rest, "{");
  if (take_digits(rest, digits) == 0 || digits.size() > max_digits || (braced && !take(rest, "}"))) return {};
  text = rest;
  return digits;
}

// -1 if there is none.
int take_small_integer(std::string_view& text, std::size_t max_length) {
  const std::size_t length = count_leading(text, is_digit);
  if (length == 0 || length > max_length) return -1;
  int value = 0;
  for (const char digit : text.substr(0, length)) value = 10 * value + (digit - '0');
  text.remove_prefix(length);
  return value;
}

void take_exponent(std::string_view& text, Literal& literal) {
  std::string_view rest = text;
  if (!take(rest, "e") && !take(rest, "E")) return;
  const bool negative = take(rest, "-");
  if (!negative) take(rest, "+");
  const int exponent = take_small_integer(rest, 3);
  if (exponent < 0) return;
  const Rational scale = Rational::power_of_ten(exponent);
  literal.value = negative ? literal.value / scale : literal.value * scale;
  literal.decimals = std::max(literal.decimals + (negative ? exponent : -exponent), 0);
  text = rest;
}

void take_base(std::string_view& text, std::string_view digits, Literal& literal) {
  constexpr int max_base = 16;
  std::string_view rest = text;
  if (!take(rest, "_")) return;
  const bool braced = take(rest, "{");
  const int base = take_small_integer(rest, 2);
  if (base < 2 || base > max_base || std::ranges::max(digits) - '0' >= base || (braced && !take(rest, "}")))
    return;
  literal.value = Rational::from_digits(digits, base);
  literal.base = base;
  text = rest;
}

std::optional<FractionPart> take_integer(std::string_view& text, Separators separators) {
  std::string_view rest = text;
  const std::optional<Literal> literal = take_decimal(rest, separators);
  if (!literal || literal->digits > 0 || literal->base > 0 || !literal->value.is_integer())
    return std::nullopt;
  const std::string_view spelling = text.substr(0, text.size() - rest.size());
  text = rest;
  return FractionPart{literal->value, spelling};
}

// One digit, or an integer in braces.
std::optional<FractionPart> take_argument(std::string_view& text) {
  text = without_leading_space(text);
  if (is_digit(char_at(text, 0))) {
    FractionPart digit{text[0] - '0', text.substr(0, 1)};
    text.remove_prefix(1);
    return digit;
  }
  if (!take(text, "{")) return std::nullopt;
  text = without_leading_space(text);
  std::optional<FractionPart> integer = take_integer(text, Separators::commas);
  text = without_leading_space(text);
  return take(text, "}") ? integer : std::nullopt;
}

}  // namespace

bool starts_with_digit(std::string_view text) {
  if (is_digit(char_at(text, 0))) return true;
  const auto last = static_cast<unsigned char>(char_at(text, 2));
  return last >= 0x90 && last <= 0x99 && text.starts_with(full_width_lead);
}

bool starts_amount(std::string_view text) {
  take(text, ".");
  return starts_with_digit(text);
}

std::optional<Literal> take_decimal(std::string_view& text, Separators separators) {
  Literal literal;
  std::string digits, period;
  take_digits(text, digits);
  take_thousands(text, separators, digits, literal);
  std::size_t decimals = 0;
  if (std::string_view rest = text; take(rest, ".") || take(rest, "．")) {
    decimals = take_digits(rest, digits);
    period = take_period(rest);
    if (decimals > 0 || !period.empty()) text = rest;
  }
  if ((digits.empty() && period.empty()) || digits.size() > max_digits) return std::nullopt;
  literal.value = Rational::from_digits(digits);
  if (!period.empty()) {
    literal.value =
        literal.value + Rational::from_digits(period) / (Rational::power_of_ten(period.size()) - 1);
  } else if (decimals > 0) {
    literal.decimals = static_cast<int>(decimals);
    literal.digits =
        static_cast<int>(digits.size() - std::min(digits.find_first_not_of('0'), digits.size() - 1));
  } else {
    take_base(text, digits, literal);
  }
  if (decimals > 0) literal.value = literal.value / Rational::power_of_ten(decimals);
  take_exponent(text, literal);
  return literal;
}

std::optional<Literal> take_stacked_fraction(std::string_view& text) {
  struct Vulgar {
    std::string_view spelling;
    int numerator, denominator;
  };
  static constexpr Vulgar vulgar[] = {{"½", 1, 2}, {"⅓", 1, 3}, {"⅔", 2, 3}, {"¼", 1, 4}, {"¾", 3, 4},
                                      {"⅕", 1, 5}, {"⅖", 2, 5}, {"⅗", 3, 5}, {"⅘", 4, 5}, {"⅙", 1, 6},
                                      {"⅚", 5, 6}, {"⅛", 1, 8}, {"⅜", 3, 8}, {"⅝", 5, 8}, {"⅞", 7, 8}};
  if (is_among(char_at(text, 0), "\xC2\xE2")) {
    for (const auto& [spelling, numerator, denominator] : vulgar) {
      if (take(text, spelling)) return Literal{Rational(numerator) / denominator};
    }
  }
  std::string_view rest = text;
  if (!take(rest, "\\frac") && !take(rest, "\\dfrac") && !take(rest, "\\tfrac")) return std::nullopt;
  const std::optional<FractionPart> numerator = take_argument(rest);
  const std::optional<FractionPart> denominator = numerator ? take_argument(rest) : std::nullopt;
  if (!numerator || !denominator || denominator->value.is_zero()) return std::nullopt;
  text = rest;
  return Literal{.value = numerator->value / denominator->value, .operands = {*numerator, *denominator}};
}

std::optional<FractionPart> take_denominator(std::string_view& text, Separators separators) {
  std::string_view rest = text;
  take(rest, " ");
  if (!take(rest, "/") && !take(rest, "⁄")) return std::nullopt;
  take(rest, " ");
  std::optional<FractionPart> denominator = take_integer(rest, separators);
  if (std::string_view after = rest; !denominator || denominator->value.is_zero() ||
                                     is_among(char_at(rest, 0), "^!%_") || take_superscript(after)) {
    return std::nullopt;
  }
  text = rest;
  return denominator;
}

std::optional<Rational> take_proper_fraction(std::string_view& text) {
  std::string_view rest = text;
  const bool spaced = take(rest, " ") || take(rest, "\\,") || take(rest, "\\ ");
  std::optional<Rational> fraction;
  if (const std::optional<Literal> stacked = take_stacked_fraction(rest)) {
    fraction = stacked->value;
  } else if (const auto numerator = spaced ? take_integer(rest, Separators::latex) : std::nullopt) {
    if (const auto denominator = take_denominator(rest, Separators::latex))
      fraction = numerator->value / denominator->value;
  }
  if (!fraction || *fraction >= 1) return std::nullopt;
  text = rest;
  return fraction;
}

std::optional<Literal> take_superscript(std::string_view& text) {
  static constexpr std::string_view raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  constexpr std::size_t max_length = 15;
  if (!is_among(char_at(text, 0), "\xC2\xE2")) return std::nullopt;
  std::string_view rest = text;
  const bool negative = take(rest, "⁻");
  std::string digits;
  while (digits.size() < max_length) {
    const auto* found =
        std::ranges::find_if(raised, [&](std::string_view digit) { return take(rest, digit); });
    if (found == std::end(raised)) break;
    digits += static_cast<char>('0' + (found - raised));
  }
  if (digits.empty()) return std::nullopt;
  text = rest;
  return Literal{Rational::from_digits(digits) * (negative ? -1 : 1)};
}

}  // namespace libreward::math
