#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "math/rational.h"

namespace libreward::math {

// A token's part in the grammar, which reads a string of these characters.
enum class Kind : char {
  number = 'n',
  fraction = 'q',  // Of two integers, or a mixed number.
  variable = 'v',
  constant = 'c',
  function = 'f',      // Takes a bracket, or the product that follows.
  logarithm = 'L',     // Takes a base, and then the same.
  prefix = 'r',        // Takes one operand, as a root does.
  two_operands = 'F',  // As \frac does.
  sign = '+',
  times = '*',
  divide = '/',
  caret = '^',
  postfix = '!',
  infix = ':',  // Binds less tightly than a sum.
  relation = '=',
  open = '(',
  close = ')',
  comma = ',',
  word = 'w',
  pause = ' ',  // Ends a side, but a chain may go on after it.
  stop = '.',
  unknown = '?',
  // These two only occur in the vocabulary.
  blank = '_',
  text = 't',
};

// Which one of its kind a token is.
// clang-format off
enum class Sense : std::uint8_t {
  none,
  // Constants.
  pi, euler, imaginary, infinity, reals, empty_set,
  // Operations. One that is `opaque` is known only by its name.
  plus, minus, plus_minus, minus_plus, divide, ratio, modulo, set_union, binomial, factorial, percent, degree,
  scale, square_root, cube_root, root, sin, cos, tan, cot, sec, csc, arcsin, arccos, arctan, sinh, cosh, tanh,
  exp, ln, log, gcd, lcm, min, max, opaque,
  // Relations.
  equal, approximately, congruent, unequal, less, at_most, greater, at_least, element,
  // Brackets. The last three are functions too.
  round, square, group, set, angle, matrix, determinant, bar, absolute, floor, ceiling,
  // Commas.
  row,
  // Words. One that `alters` a number beside it is such as "twice" or "remainder"; a `joiner` starts a clause.
  unit, alters, joiner, label, times, of,
  // A stop that stands for words.
  phrase,
};
// clang-format on

// Units of one dimension share all but the last four bits. 0 is no known unit.
using Measure = std::uint8_t;

constexpr bool same_dimension(Measure one, Measure other) { return one >> 4 == other >> 4; }

// A numerator or a denominator, as written.
struct FractionPart {
  Rational value;
  std::string_view spelling;  // Part of the text that is read.
};

struct Literal {
  Rational value;
  int decimals = 0;                         // Digits after the point.
  int digits = 0;                           // Significant digits of a decimal.
  int base = 0;                             // Of a subscript.
  bool has_comma = false;                   // So it might be a list as well.
  std::vector<FractionPart> operands = {};  // Of 6/4 and \frac64, but not of ¾ or a mixed number.
};

struct Token {
  Kind kind = Kind::unknown;
  Sense sense = Sense::none;
  Measure measure = 0;    // Of a unit, or of the unit that was written beside a number.
  bool spaced = false;    // White space precedes it.
  bool in_prose = false;  // Outside the delimiters of mathematics, or inside \text.
  bool in_text = false;
  bool has_unit = false;
  bool doubtful = false;  // What stands beside it may belong to its formula.
  std::size_t start = 0;
  std::size_t end = 0;
  std::uint64_t name = 0;  // A hash of the spelling; a literal's index; a scale word's power of ten.

  std::string_view in(std::string_view text) const { return text.substr(start, end - start); }
  bool is(Kind other) const { return kind == other; }
  bool is(Sense other) const { return sense == other; }
  bool is_literal() const { return is(Kind::number) || is(Kind::fraction); }
  bool alters_number() const {
    return is(Kind::word) && (is(Sense::alters) || is(Sense::times) || is(Sense::divide) || is(Sense::plus) ||
                              is(Sense::minus));
  }
  bool is_gap() const { return is(Kind::word) || is(Kind::pause) || is(Kind::stop); }
  bool is_operator() const {
    return is(Kind::sign) || is(Kind::times) || is(Kind::divide) || is(Kind::caret) || is(Kind::infix);
  }
  bool ends_operand() const {
    return is_literal() || is(Kind::variable) || is(Kind::constant) || is(Kind::postfix) || is(Kind::close);
  }
  bool starts_operand() const {
    return is_literal() || is(Kind::variable) || is(Kind::constant) || is(Kind::open) || is(Kind::function) ||
           is(Kind::logarithm) || is(Kind::prefix) || is(Kind::two_operands);
  }
};

struct Tokens {
  std::vector<Token> list;
  std::vector<Literal> literals;

  const Literal& literal(const Token& token) const { return literals[token.name]; }
};

}  // namespace libreward::math
