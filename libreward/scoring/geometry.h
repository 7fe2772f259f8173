#pragma once

#include <span>
#include <vector>

#include "scoring/memory_cache.h"
#include "topology/features.h"

namespace libreward {

// All that the reward needs from a rollout's vectors.
struct Geometry {
  std::size_t gold_points = 0;
  std::vector<float> to_gold;          // Cosines: a row for each point of the trace.
  std::vector<float> among_gold;       // A row for each point of the problem and solutions.
  std::vector<float> nearest_earlier;  // For each point of the trace, its highest cosine to one before it.
  Features features;
  Diagrams diagrams;
};

// `vectors` are those of Reading::points.
Geometry measure_geometry(std::span<const StepVector> vectors, std::size_t trace_points, std::size_t width);

}  // namespace libreward
