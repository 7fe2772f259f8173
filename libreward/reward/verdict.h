#pragma once

#include <optional>

#include "reward/rollout.h"
#include "text/answers.h"

namespace libreward {

// By its outcome, else by its answer. Nothing if it has neither.
inline std::optional<bool> is_right(const Rollout& rollout) {
  if (rollout.outcome) return *rollout.outcome == 1;
  return rollout.answer ? ends_in_answer(rollout.trace, *rollout.answer) : std::nullopt;
}

}  // namespace libreward
