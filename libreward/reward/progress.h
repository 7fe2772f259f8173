#pragma once

#include <span>
#include <vector>

#include "reward/worth.h"

namespace libreward {

// Element i: how much of the best solution's route the first i steps have covered, in order, from 0 to 1.
std::vector<double> progress_of_prefixes(const Reading& reading, const Geometry& geometry,
                                         std::span<const Worth> worth);

}  // namespace libreward
