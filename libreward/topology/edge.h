#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace libreward::topology {

using Vertex = std::uint16_t;

// An edge as an integer that sorts in filtration order: by length, then by its ends.
using Edge = std::uint64_t;

inline Edge make_edge(float length, Vertex a, Vertex b) {
  // The bits of -0 would sort last.
  return (Edge{std::bit_cast<std::uint32_t>(std::abs(length))} << 32) | (Edge{std::max(a, b)} << 16) |
         std::min(a, b);
}

inline float length_of(Edge edge) { return std::bit_cast<float>(static_cast<std::uint32_t>(edge >> 32)); }
inline Vertex high_end(Edge edge) { return static_cast<Vertex>(edge >> 16); }
inline Vertex low_end(Edge edge) { return static_cast<Vertex>(edge); }

}  // namespace libreward::topology
