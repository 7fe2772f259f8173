#pragma once

#include <optional>

#include "math/judge.h"
#include "reward/rollout.h"
#include "text/squeezed.h"

namespace libreward {

// By its outcome, else by its answer. Nothing if it has neither.
inline std::optional<bool> is_right(const Rollout& rollout) {
  if (rollout.outcome) return *rollout.outcome == 1;
  if (!rollout.answer || is_blank(*rollout.answer)) return std::nullopt;
  return judge(rollout.trace, *rollout.answer);
}

}  // namespace libreward
