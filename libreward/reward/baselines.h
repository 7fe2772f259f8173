#pragma once

#include "reward/geometry.h"
#include "reward/result.h"

namespace libreward {

// Simpler scores from the same vectors, each against the reference that suits it best. An `answer_step` past
// the end means the last step.
Baselines baselines_of(const EmbeddedRollout& embedded, const Geometry& geometry, std::size_t answer_step);

}  // namespace libreward
