#include "topology/relative.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace libreward {

// Prim's algorithm, grown from the collapsed point.
double relative_h0_total(std::span<const float> distances, std::span<const float> to_subspace) {
  std::vector<float> nearest(to_subspace.begin(), to_subspace.end());
  std::vector<std::size_t> outside(nearest.size());
  std::iota(outside.begin(), outside.end(), 0);
  double total = 0;
  while (!outside.empty()) {
    const auto next =
        std::ranges::min_element(outside, {}, [&](std::size_t point) { return nearest[point]; });
    const std::size_t joined = *next;
    total += std::max(nearest[joined], 0.0F);
    *next = outside.back();
    outside.pop_back();
    for (const std::size_t point : outside) {
      nearest[point] = std::min(nearest[point], distances[joined * nearest.size() + point]);
    }
  }
  return total;
}

}  // namespace libreward
