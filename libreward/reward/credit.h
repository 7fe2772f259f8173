#pragma once

#include <vector>

#include "reward/term.h"

namespace libreward {

// What each step earns on its own, from 0 to 1. A step can only earn, and all that is not work earns as
// little as a wrong step, or it would be the safe choice.
std::vector<double> credits_of(const TermInput& input, double outcome);

}  // namespace libreward
