#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace libreward::topology {

using Vertex = std::uint16_t;

struct DistanceMatrix {
  const float* values;
  std::size_t points;

  const float* row(std::size_t vertex) const { return values + vertex * points; }
};

// An edge as an integer that sorts in filtration order: by length, then by its ends.
using Edge = std::uint64_t;

inline Edge make_edge(float length, std::size_t high, std::size_t low) {
  // The bits of -0 would sort last.
  return (Edge{std::bit_cast<std::uint32_t>(std::abs(length))} << 32) | (high << 16) | low;
}

inline float length_of(Edge edge) { return std::bit_cast<float>(static_cast<std::uint32_t>(edge >> 32)); }
inline Vertex high_end(Edge edge) { return static_cast<Vertex>(edge >> 16); }
inline Vertex low_end(Edge edge) { return static_cast<Vertex>(edge); }

}  // namespace libreward::topology
