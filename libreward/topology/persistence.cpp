#include "topology/persistence.h"

#include <algorithm>
#include <limits>
#include <string>

#include "base/error.h"
#include "topology/bars.h"
#include "topology/reduced_complex.h"

namespace libreward {
namespace {

static_assert(max_exact_points <= topology::VertexSet::capacity);

// The distances among `count` points, each the farthest from those before it, so that they cover the cloud.
std::vector<float> farthest_point_sample(std::span<const float> distances, std::size_t points,
                                         std::size_t count) {
  std::vector<std::size_t> chosen;
  std::vector<float> gaps(points, std::numeric_limits<float>::infinity());
  while (chosen.size() < count) {
    chosen.push_back(std::ranges::max_element(gaps) - gaps.begin());
    const float* row = &distances[chosen.back() * points];
    for (std::size_t point = 0; point < gaps.size(); ++point) gaps[point] = std::min(gaps[point], row[point]);
  }
  std::vector<float> sample;
  sample.reserve(count * count);
  for (const std::size_t a : chosen) {
    for (const std::size_t b : chosen) sample.push_back(distances[a * points + b]);
  }
  return sample;
}

Diagrams diagrams_within(std::span<const float> distances, std::size_t points, std::int64_t work_limit) {
  try {
    topology::WorkBudget budget(points > 1 ? work_limit : std::numeric_limits<std::int64_t>::max());
    return topology::bars_of(topology::reduce_rips_complex({distances, points}, budget));
  } catch (const topology::BudgetExhausted&) {
    // Halving the limit too keeps all attempts together within twice the first.
    const std::vector<float> sample = farthest_point_sample(distances, points, points / 2);
    Diagrams diagrams = diagrams_within(sample, points / 2, work_limit / 2);
    diagrams.subsampled = true;
    return diagrams;
  }
}

}  // namespace

Diagrams rips_persistence(std::span<const float> distances, std::size_t points, std::int64_t work_limit) {
  if (points > max_exact_points || distances.size() != points * points) {
    throw Error(ErrorKind::argument, "persistence takes the square matrix of at most " +
                                         std::to_string(max_exact_points) + " points, but got " +
                                         std::to_string(distances.size()) + " distances for " +
                                         std::to_string(points));
  }
  return points == 0 ? Diagrams{} : diagrams_within(distances, points, work_limit);
}

}  // namespace libreward
