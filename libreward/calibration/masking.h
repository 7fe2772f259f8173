#pragma once

#include "calibration/labelled_rollout.h"

namespace libreward {

// The rollout with a question mark for the content of every box and for every mention of an answer in play,
// in the trace and the solutions. Hiding only its own answer would take more from a wrong trace than a right
// one.
Rollout masked(const LabelledRollout& labelled);

}  // namespace libreward
