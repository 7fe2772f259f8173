#pragma once

#include <algorithm>

namespace libreward {

// 0 up to `low`, 1 from `high`, and linear between, so that rounding never flips a step.
inline double ramp(double value, double low, double high) {
  return std::clamp((value - low) / (high - low), 0.0, 1.0);
}

}  // namespace libreward
