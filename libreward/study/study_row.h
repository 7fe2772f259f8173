#pragma once

#include <cstddef>
#include <string>

#include "graph/features.h"
#include "topology/persistence.h"

namespace libreward {

// What a study keeps of a rollout.
struct StudyRow {
  std::string model;
  std::string problem;    // Equal for the rollouts of one problem.
  std::size_t steps = 0;  // At least 1.
  double alignment_score = 0;
  Diagrams diagrams;
  GraphFeatures graph{};
};

}  // namespace libreward
