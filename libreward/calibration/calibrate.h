#pragma once

#include <string>
#include <vector>

#include "calibration/batch.h"
#include "calibration/groups.h"
#include "calibration/labelled_rollout.h"

namespace libreward {

enum class CalibrationTarget {
  correct,   // Right against wrong, and step labels. Fits all that `alignment` does too.
  alignment  // Needs no labels: the thresholds and scales, or for the paper's formula its regression.
};

struct CalibrationOptions {
  CalibrationTarget target = CalibrationTarget::correct;
  Models models = Models::apart;
  bool find_clusters = false;  // In place of the config's.
};

// The scorer's config with its fitted parts replaced, as YAML, below comments that give cross-validated
// figures. Refuses too little data before it scores any.
std::string calibrate(const Scorer& scorer, std::vector<LabelledRollout> rollouts,
                      const CalibrationOptions& options, const Monitor& monitor);

}  // namespace libreward
