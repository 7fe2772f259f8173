#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "math/evaluator.h"

namespace libreward::math {

// What an answer means, apart from its spelling.
struct Form {
  enum class Shape {
    scalar,
    infinity,  // Its sign is its one sample.
    reals,
    tuple,      // Members in order: a point, vector, matrix or interval.
    ratio,      // Members in order.
    set,        // Members in any order, also a list without brackets.
    set_union,  // Of its members.
    chain,      // Members with a relation between each two.
  };

  Shape shape = Shape::scalar;
  std::vector<Value> samples{};  // A scalar's values at fixed points, or its one value if it is constant.
  std::vector<Form> members{};
  std::vector<Sense> relations{};
  Sense open = Sense::none;  // The brackets of a tuple or set.
  Sense close = Sense::none;
  std::size_t rows = 1;
  std::uint64_t spelling = 0;  // Tells scalars apart that are too large to evaluate.
  char axis = 0;               // Its letter, if it is a variable with a customary place among coordinates.
  bool is_variable = false;
  bool is_call = false;      // As f(x) is.
  bool is_quantity = false;  // Several variables and no coefficient, as m + n is.
  bool is_percent = false;
  bool is_fraction = false;

  bool is(Shape other) const { return shape == other; }
  bool is_constant() const { return is(Shape::scalar) && samples.size() == 1; }
};

// Of the points at which scalars are sampled, this many come first and give all variables positive values.
inline constexpr std::size_t positive_samples = 3;

// Nothing unless all of `tokens` are one formula or list.
std::optional<Form> form_of(const Tokens& tokens);

}  // namespace libreward::math
