#pragma once

#include <optional>
#include <vector>

#include "math/form.h"

namespace libreward::math {

// It points into a form. A null end is infinite.
struct Interval {
  const Form* low = nullptr;
  const Form* high = nullptr;
  bool has_low = false;
  bool has_high = false;
};

// A union of intervals, however it is written: (1, 2], 1 < x ≤ 2, x ∈ (1, 2], "x < 1 or x > 2", x ≠ 1.
struct Region {
  std::vector<Interval> intervals;
  const Form* variable = nullptr;
};

// Whether it can be nothing but a region. (1, 2) may be a point as well.
bool describes_region(const Form& form);

std::optional<Region> region_of(const Form& form);

// The relation that holds with the sides swapped.
Sense reversed(Sense relation);

}  // namespace libreward::math
