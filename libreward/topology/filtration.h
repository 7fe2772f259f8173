#pragma once

#include <hwy/aligned_allocator.h>

#include <cstddef>
#include <span>

#include "topology/edge.h"
#include "topology/kernels.h"

namespace libreward::topology {

// The order of the edges. Scans read a copy of the distances at one byte each, which stays in cache and fills
// a vector with four times as many; the distances themselves settle what that leaves open.
class Filtration {
 public:
  // Needs at least one point. `distances` must outlive this object.
  Filtration(std::span<const float> distances, std::size_t points);

  std::size_t points() const { return points_; }
  // What one scan costs, in the units of WorkBudget.
  std::size_t scan_units() const { return 16 + 2 * stride_ / word_bits; }

  Row row(Vertex vertex) const { return {levels_.get() + vertex * stride_, stride_}; }
  Level level(Edge edge) const { return row(high_end(edge))[low_end(edge)]; }
  Edge edge(Vertex a, Vertex b) const { return make_edge(distances_[a * points_ + b], a, b); }

  // The lune of an edge holds the vertices joined to both its ends by earlier edges.
  bool in_lune(Vertex a, Vertex b, Vertex vertex) const {
    return precedes(a, vertex, b) && precedes(b, vertex, a);
  }

 private:
  Level* mutable_row(std::size_t vertex) { return levels_.get() + vertex * stride_; }
  Vertex original_of(Vertex vertex) const;
  void detach_repeats();

  // Whether the edge from `shared` to `first` comes before that to `second`.
  bool precedes(Vertex shared, Vertex first, Vertex second) const {
    const Row levels = row(shared);
    if (levels[first] != levels[second]) return levels[first] < levels[second];
    return edge(shared, first) < edge(shared, second);
  }

  std::span<const float> distances_;
  std::size_t points_, stride_;
  hwy::AlignedFreeUniquePtr<Level[]> levels_;
};

}  // namespace libreward::topology
