#pragma once

#include <optional>
#include <span>

#include "topology/persistence.h"

namespace libreward {

// A diagram's extent, and the shape of its exact Betti curve from the first birth to the last finite death.
struct BettiShape {
  std::optional<double> max_birth, max_death;
  std::optional<double> peak;
  std::optional<double> location, width, centroid, spread;  // With that range scaled to [0, 1].
};

// 0 without a finite bar.
float last_finite_death(std::span<const Bar> bars);

// All undefined without a finite bar.
BettiShape betti_shape(std::span<const Bar> bars);

}  // namespace libreward
