#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "math/span.h"

namespace libreward {

// Something that a text states. A chain is a row of sides joined by relations, as in `x = 2 + 3 = 5`.
struct Claim {
  enum class Kind : std::uint8_t {
    numeral,     // Each number as written, with its sign. A fraction of two integers is one numeral.
    value,       // A whole constant side that is more than a numeral.
    expression,  // A whole side with variables that is more than one variable.
    equation,    // A link with variables that is no identity. Inequalities count, with their direction.
    operand,     // A number of a fraction that opens a check, as 378 and 40 do in `378 / 40 = 9.45`.
  };

  std::size_t start = 0;
  std::size_t end = 0;
  // Equal for equal meanings, also between a numeral and a value. An equation's is that of left minus right,
  // up to scale.
  std::uint64_t fingerprint = 0;
  Kind kind = Kind::numeral;
  double value = 0;  // Of a real constant, and infinite beyond the range of a double. Else NaN.
  bool is_integer = false;
  std::uint16_t size = 1;  // How many numbers and variables it is built from.
};

// A link between constants, or a step that math/derivation.h can verify. Where a sound reading could explain
// a mismatch (rounding, a remainder, a change of unit, a formula cut short), there is no check.
struct Check {
  std::size_t start = 0;
  std::size_t end = 0;
  bool holds = false;
  std::uint64_t left = 0;  // The sides' fingerprints.
  std::uint64_t right = 0;
  bool idle = false;  // Neither side has an operation, or both are spelled alike.
};

// Each by ascending end.
struct Formulas {
  std::vector<Claim> claims;
  std::vector<Check> checks;
  std::vector<Span> unread;  // Sides with an operation that did not parse or have no value.
};

// Reads LaTeX, Unicode and plain arithmetic in prose. Takes any bytes, in linear time. What is read up to a
// line feed, ". " or "。" depends on no later text.
Formulas read_formulas(std::string_view text);

}  // namespace libreward
