#pragma once

#include "scoring/config.h"
#include "scoring/geometry.h"
#include "scoring/reading.h"
#include "scoring/rollout.h"

namespace libreward {

Result evaluate_formula(const Rollout& rollout, const Reading& reading, const Geometry& geometry,
                        const Alignment& alignment, const Config& config);

}  // namespace libreward
