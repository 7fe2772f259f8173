#include "topology/landscape.h"

#include <cmath>

namespace libreward {
namespace {

// The finite bars that lie within no other. Their births ascend, and so do their deaths.
std::vector<Bar> outermost(std::span<const Bar> bars) {
  std::vector<Bar> kept;
  for (const Bar& bar : bars) {
    if (std::isinf(bar.death) || (!kept.empty() && bar.death <= kept.back().death)) continue;
    if (!kept.empty() && bar.birth == kept.back().birth) kept.pop_back();
    kept.push_back(bar);
  }
  return kept;
}

// Where the line that rises from `birth` meets the one that falls to `death`.
Corner crossing(double birth, double death) { return {(birth + death) / 2, (death - birth) / 2}; }

}  // namespace

std::vector<Corner> first_landscape(std::span<const Bar> bars) {
  const std::vector<Bar> tents = outermost(bars);
  std::vector<Corner> corners;
  for (std::size_t i = 0; i < tents.size(); ++i) {
    const auto [birth, death] = tents[i];
    const bool rises_from_zero = i == 0 || tents[i - 1].death < birth;
    corners.push_back(crossing(birth, rises_from_zero ? birth : tents[i - 1].death));
    corners.push_back(crossing(birth, death));
    if (i + 1 == tents.size() || death < tents[i + 1].birth) corners.push_back({death, 0});
  }
  return corners;
}

}  // namespace libreward
