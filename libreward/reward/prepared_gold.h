#pragma once

#include <vector>

#include "reward/parsed_text.h"
#include "reward/rollout.h"

namespace libreward {

// A problem and its solutions, cleaned and parsed once for all their rollouts.
struct PreparedGold {
  ParsedText problem;
  std::vector<ParsedText> solutions;  // Those that have steps.

  std::size_t bytes() const;
};

// Fails on gold that is past the limits.
PreparedGold prepare_gold(const Rollout& rollout, const TextParser& parse);

}  // namespace libreward
