#pragma once

#include <span>

namespace libreward {

// The total length of the H0 bars of a cloud relative to a subspace that is collapsed to one point, which is
// the weight of their minimum spanning tree. `distances` is the cloud's row-major matrix, and `to_subspace`
// has each point's distance to the subspace. There is one bar for each point.
double relative_h0_total(std::span<const float> distances, std::span<const float> to_subspace);

}  // namespace libreward
