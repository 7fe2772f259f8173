#pragma once

#include <span>
#include <vector>

#include "stats/columns.h"
#include "topology/persistence.h"

// The paper's Figure 4: Betti curves and first landscapes, averaged over rollouts.
namespace libreward {

// A curve's sample i is taken at the cosine distance i * profile_spacing.
inline constexpr double profile_spacing = 1.0 / 256;

struct MeanCurve {
  Column mean, deviation;
  // Distances at which the mean first peaks and has its centre of mass; 0 if it is 0 throughout.
  double peak = 0;
  double centroid = 0;
};

struct Profile {
  MeanCurve betti, landscape;
};

// Sampled up to the first distance at or past the last finite death in any of the diagrams.
Profile mean_profile(std::span<const std::span<const Bar>> diagrams);

}  // namespace libreward
