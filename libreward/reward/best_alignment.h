#pragma once

#include <cstddef>
#include <vector>

#include "alignment/alignment.h"
#include "reward/geometry.h"

namespace libreward {

// A trace's alignment with the one of Geometry::references that suits it best.
struct BestAlignment {
  std::size_t reference = 0;
  Alignment alignment;
};

BestAlignment best_alignment(const ParsedText& trace, const Geometry& geometry,
                             const RewardSettings& settings);

// A row for each of the trace's `points`, zeros for an unread one, and a column for each step of the
// reference.
std::vector<float> similarity_table(std::span<const std::uint32_t> points, const Reference& reference);

}  // namespace libreward
