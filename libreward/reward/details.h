#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "graph/features.h"
#include "reward/best_alignment.h"
#include "topology/features.h"

namespace libreward {

// What the reward does not need, for studies and pictures.
struct Details {
  AllFeatures topology;
  GraphFeatures graph{};
  Diagrams diagrams;
  std::vector<std::string> gold_steps;  // Of the best reference.
  std::vector<float> similarities;  // A row for each step of the trace, a column for each of `gold_steps`.
  Alignment alignment;

  float similarity(std::size_t step, std::size_t gold_step) const {
    return similarities[step * gold_steps.size() + gold_step];
  }
};

Details describe(const EmbeddedRollout& embedded, const Geometry& geometry, BestAlignment best);

}  // namespace libreward
