#pragma once

#include "scoring/config.h"
#include "scoring/geometry.h"
#include "scoring/reading.h"
#include "scoring/rollout.h"

namespace libreward {

// Gathers a rollout's evidence, weighs it, and shares the reward among the steps.
Result assess(const Rollout& rollout, const Reading& reading, const Geometry& geometry,
              const Alignment& alignment, const Config& config);

}  // namespace libreward
