#pragma once

#include <algorithm>

namespace libreward {

// 0 up to `low`, 1 from `high`, and linear between, so that rounding never flips a step.
struct Ramp {
  double low = 0;
  double high = 1;

  double operator()(double value) const { return std::clamp((value - low) / (high - low), 0.0, 1.0); }
};

}  // namespace libreward
