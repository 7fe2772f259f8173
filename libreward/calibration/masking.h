#pragma once

#include "calibration/attempts.h"

namespace libreward {

// The rollout with a question mark for the content of every box, and for every mention of a text's own final
// answer or of the true one, in the trace and the solutions alike.
Rollout masked(const Attempt& attempt);

}  // namespace libreward
