#pragma once

#include "config/config.h"
#include "reward/geometry.h"
#include "reward/reading.h"
#include "reward/rollout.h"

namespace libreward {

// Gathers a rollout's evidence, weighs it, and shares the reward among the steps.
Result assess(const Rollout& rollout, const Reading& reading, const Geometry& geometry,
              const Alignment& alignment, const Config& config);

}  // namespace libreward
