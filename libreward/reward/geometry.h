#pragma once

#include <span>
#include <vector>

#include "embedding/memory_cache.h"
#include "topology/persistence.h"

namespace libreward {

// All that the reward needs from a rollout's vectors. Gold's points are those of the problem and solutions.
struct Geometry {
  std::size_t trace_points = 0;
  std::size_t gold_points = 0;
  std::vector<float> among_trace, to_gold, among_gold;  // Cosines, row by row.
  Diagrams diagrams;

  std::span<const float> among_trace_from(std::size_t point) const {
    return std::span(among_trace).subspan(point * trace_points, trace_points);
  }
  std::span<const float> to_gold_from(std::size_t point) const {
    return std::span(to_gold).subspan(point * gold_points, gold_points);
  }
  std::span<const float> among_gold_from(std::size_t point) const {
    return std::span(among_gold).subspan(point * gold_points, gold_points);
  }
};

// `vectors` are those of Reading::points.
Geometry measure_geometry(std::span<const StepVector> vectors, std::size_t trace_points, std::size_t width);

}  // namespace libreward
