#pragma once

#include "reward/formula.h"

namespace libreward {

// "The Shape of Reasoning" as written: the alignment score plus the weighted clusters, on gold as it is
// given. Its terms are summands, so an exponent multiplies.
Formula paper_formula();

}  // namespace libreward
