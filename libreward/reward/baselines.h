#pragma once

#include "reward/geometry.h"
#include "reward/reading.h"
#include "reward/rollout.h"

namespace libreward {

// Simpler scores from the same vectors, each against the solution that suits it best. An `answer_step` past
// the end means the last step.
Baselines baselines_of(const Reading& reading, const Geometry& geometry, std::size_t answer_step);

}  // namespace libreward
