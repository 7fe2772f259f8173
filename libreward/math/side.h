#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "math/evaluator.h"
#include "math/span.h"

namespace libreward::math {

// What is kept of one side of a chain, which may have stood on an earlier line than the next.
struct Side {
  Span span;
  std::array<Value, 2> values;  // At two points. A constant has the same at both.
  std::uint64_t fingerprint = 0;

  std::uint64_t variables = 0;  // A hash of the set of their names.
  std::size_t size = 0;         // Numbers and variables.
  std::optional<Value> modulus;
  std::optional<Value> leading_number;
  int decimals = 0;  // The most that one of its numbers has after the point.

  Measure measure = 0;
  bool is_bare = false;      // One signed number or variable.
  bool is_numeral = false;   // One signed number or fraction.
  bool is_compound = false;  // A tuple or a matrix.
  bool is_first = false;     // Of its chain.
  bool in_prose = false;
  bool has_unit = false;
  bool has_scale = false;   // Per cent, degrees or a word such as "million".
  bool has_letter = false;  // An e or i, which may be a variable.
  bool is_rational = true;  // Its variables are only added, multiplied, divided and raised to numbers.
  bool is_linear = true;    // Constant, or of the first degree in one variable.
  bool doubtful = false;    // It may be cut from a longer formula, or have another reading.

  const Value& value() const { return values[0]; }
  bool varies() const { return value().varies; }
};

// Nothing if `tree` is empty or has no value. With `lower_sign`, ± is a minus.
std::optional<Side> read_side(Tree tree, std::span<const Token> tokens, std::span<const Literal> literals,
                              Evaluator& evaluator, bool lower_sign = false);

}  // namespace libreward::math
