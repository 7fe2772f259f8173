#pragma once

#include <span>
#include <vector>

#include "math/grammar.h"
#include "math/value.h"

namespace libreward::math {

// Where a formula is evaluated. At each point, every variable has a pseudo-random value by its name.
struct Point {
  unsigned index = 0;
  double scale = 1;  // Values lie between a half and one and a half times this.
  bool mixed_signs = false;
  bool exact = false;       // Variables are rational, which is slower.
  bool lower_sign = false;  // ± is a minus.
};

// Keeps its memory and its budget from one formula to the next.
class Evaluator {
 public:
  // A tuple or matrix gives a fixed weighted sum of its members. What has no value, such as a relation or a
  // division by zero, is undefined.
  Value evaluate(Tree tree, std::span<const Token> tokens, std::span<const Literal> literals,
                 const Point& point);

  Arithmetic& arithmetic() { return arithmetic_; }

 private:
  using Operands = std::span<const Value>;

  Value apply(const Node& node, Operands operands);
  Value leaf(const Token& token) const;
  Value signed_by(Sense sign, const Value& value) const;
  Value binary(const Token& token, const Value& left, const Value& right);
  Value postfix(const Token& token, const Value& value);
  Value bracket(const Node& node, Operands members);
  Value determinant(Operands entries);
  Value call(Sense function, std::uint64_t name, Operands arguments);
  Value call_on_integers(Sense function, Operands arguments);
  Value opaque(std::uint64_t name, Operands arguments) const;

  Arithmetic arithmetic_;
  std::vector<Value> stack_;
  std::span<const Token> tokens_;
  std::span<const Literal> literals_;
  Point point_;
};

}  // namespace libreward::math
