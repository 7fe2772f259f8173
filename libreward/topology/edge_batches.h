#pragma once

#include <span>
#include <vector>

#include "topology/distance_matrix.h"

namespace libreward::topology {

// The edges in filtration order, a range of lengths at a time, so that those never reached are never sorted.
class EdgeBatches {
 public:
  explicit EdgeBatches(DistanceMatrix distances);

  bool done() const { return limits_.empty(); }

  // Valid until the next call.
  std::span<const Edge> next();

 private:
  DistanceMatrix distances_;
  std::vector<float> limits_;  // The longest length of each batch to come, last batch first.
  float reached_ = -1;
  std::vector<Edge> edges_;
};

}  // namespace libreward::topology
