#pragma once

#include <span>

#include "calibration/batch.h"
#include "calibration/labelled_rollout.h"
#include "reward/settings.h"

namespace libreward {

// The cosines that tell this encoder's related steps from its unrelated ones. It sets a sample of the traces
// beside their own gold and beside another problem's, so it needs no labels.
Thresholds fit_thresholds(const Scorer& scorer, std::span<const LabelledRollout> rollouts,
                          const Monitor& monitor);

}  // namespace libreward
