#pragma once

#include "reward/geometry.h"
#include "reward/result.h"
#include "reward/rollout.h"

namespace libreward {

// Measures a rollout's terms, weighs them, and shares the reward among the steps.
Result assess(const Rollout& rollout, const EmbeddedRollout& embedded, const RewardSettings& settings);

}  // namespace libreward
