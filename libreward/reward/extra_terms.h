#pragma once

#include <vector>

#include "reward/result.h"
#include "reward/rollout.h"
#include "reward/settings.h"

namespace libreward {

// The rollout's extra terms, sorted by name. Fails on a bad one, and on one that the settings weigh and the
// rollout lacks.
std::vector<Term> measure_extra_terms(const Rollout& rollout, const RewardSettings& settings);

}  // namespace libreward
