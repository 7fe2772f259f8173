#pragma once

#include <cstddef>
#include <vector>

#include "alignment/alignment.h"
#include "reward/geometry.h"
#include "reward/reading.h"

namespace libreward {

// A rollout's alignment with the one of Reading::solutions that suits it best.
struct BestAlignment {
  std::size_t solution = 0;
  Alignment alignment;
  std::vector<float> similarities;  // Empty until tabulated.
};

BestAlignment best_alignment(const Reading& reading, const Geometry& geometry, const Config& config);

// Gives `best` a row for each step of the trace; zeros for an unread one.
void tabulate_similarities(const Reading& reading, const Geometry& geometry, BestAlignment& best);

}  // namespace libreward
