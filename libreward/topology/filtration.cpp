#include "topology/filtration.h"

#include <algorithm>
#include <cstring>
#include <new>
#include <vector>

namespace libreward::topology {

Filtration::Filtration(std::span<const float> distances, std::size_t points)
    : distances_(distances),
      points_(points),
      stride_(words_for(points) * word_bits),
      levels_(hwy::AllocateAligned<Level>(points * stride_)) {
  if (!levels_) throw std::bad_alloc();
  // Once one vertex is joined to all others nothing more happens, so longer edges can share a level.
  constexpr float min_range = 1e-20F;
  const float scale = top_level / std::max(std::ranges::max(distances.first(points)), min_range);
  for (std::size_t vertex = 0; vertex < points; ++vertex) {
    Level* levels = mutable_row(vertex);
    std::fill_n(levels + stride_ - word_bits, word_bits, no_edge);
    quantise(distances.subspan(vertex * points, points), scale, levels);
    levels[vertex] = no_edge;
  }
  detach_repeats();
}

// An earlier vertex with the very same distances, or else `vertex` itself.
Vertex Filtration::original_of(Vertex vertex) const {
  const Row levels = row(vertex).first(vertex);
  if (std::memchr(levels.data(), 0, levels.size()) == nullptr) return vertex;
  const auto lengths = distances_.subspan(vertex * points_, points_);
  const std::size_t first_zero = std::ranges::find(lengths, 0.0F) - lengths.begin();
  if (first_zero >= vertex) return vertex;
  const bool same = std::memcmp(lengths.data(), &distances_[first_zero * points_], lengths.size_bytes()) == 0;
  return same ? static_cast<Vertex>(first_zero) : vertex;
}

// A repeated point changes no bar but makes ties everywhere, so it keeps only the edge to its original.
void Filtration::detach_repeats() {
  std::vector<Edge> repeats;
  for (std::size_t index = 1; index < points_; ++index) {
    const auto vertex = static_cast<Vertex>(index);
    const Vertex original = original_of(vertex);
    if (original != vertex) repeats.push_back(make_edge(0, vertex, original));
  }
  for (std::size_t vertex = 0; vertex < points_; ++vertex) {
    Level* levels = mutable_row(vertex);
    for (const Edge repeat : repeats) levels[high_end(repeat)] = no_edge;
  }
  for (const Edge repeat : repeats) {
    std::fill_n(mutable_row(high_end(repeat)), stride_, no_edge);
    mutable_row(high_end(repeat))[low_end(repeat)] = 0;
    mutable_row(low_end(repeat))[high_end(repeat)] = 0;
  }
}

}  // namespace libreward::topology
