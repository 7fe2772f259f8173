#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace libreward {

inline constexpr std::size_t max_graph_nodes = 200;

// A trace as a walk among the clusters of its steps.
struct Walk {
  std::vector<std::uint32_t> path;  // Each step's node.
  std::size_t nodes = 0;
  std::vector<double> distances;  // Euclidean, between the centres of every two nodes; row-major.
};

// The paper's Algorithm 2. `cosines` is the row-major matrix of `points` distinct unit vectors, and `steps`
// names each step's vector, all of which occur. The random draws are those of scikit-learn's KMeans with
// seed 0.
Walk cluster_steps(std::span<const float> cosines, std::size_t points, std::span<const std::uint32_t> steps);

}  // namespace libreward
