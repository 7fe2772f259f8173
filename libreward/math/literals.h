#pragma once

#include <optional>
#include <string_view>

#include "math/token.h"

// The spellings of unsigned numbers. Each function takes what it reads off the front of `text`, and leaves
// `text` as it was if it reads nothing.
namespace libreward::math {

enum class Separators {
  latex,   // Only those that cannot be part of a list: 1{,}000, 1,\!000 and 1\,000.
  commas,  // 1,000 too.
  spaces,  // 1 000 too.
};

bool starts_with_digit(std::string_view text);
// With a digit, perhaps after a point.
bool starts_amount(std::string_view text);

// 047, 2.50, .5, 10{,}000, 6.02e23, 0.1\overline{6}, 101_2 and full-width digits. One of more than 4,096
// digits is taken but not read.
std::optional<Literal> take_decimal(std::string_view& text, Separators separators);

// \frac34, \dfrac{7}{1,000} and ¾.
std::optional<Literal> take_stacked_fraction(std::string_view& text);

// The "/4" of 3/4, unless something binds the 4 more tightly.
std::optional<FractionPart> take_denominator(std::string_view& text, Separators separators);

// The " 1/4" or "\frac14" of a mixed number.
std::optional<Rational> take_proper_fraction(std::string_view& text);

// ², ¹⁰ and the like.
std::optional<Literal> take_superscript(std::string_view& text);

}  // namespace libreward::math
