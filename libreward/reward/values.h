#pragma once

#include <span>
#include <vector>

#include "reward/term.h"

namespace libreward {

// An embedding follows the route and not the arithmetic, so these compare the numbers that the trace and the
// solutions derive: those that the problem does not state. Each is from 0 to 1.
struct ValueMatch {
  std::vector<double>
      reached;        // Element i: how many of gold's the first i steps have, discounted for guessing.
  double ending = 0;  // Whether the trace ends on those that gold ends on.
};

ValueMatch match_values(const TermInput& input);

}  // namespace libreward
