#pragma once

#include <span>
#include <vector>

#include "topology/persistence.h"

namespace libreward {

struct Corner {
  double scale, height;
};

// The first persistence landscape of the finite bars: linear between these corners, which ascend in scale,
// and 0 outside them. `bars` are sorted as in Diagrams.
std::vector<Corner> first_landscape(std::span<const Bar> bars);

}  // namespace libreward
