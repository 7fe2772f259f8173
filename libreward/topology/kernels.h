#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "topology/distance_matrix.h"
#include "topology/graph.h"

// The loops that see every edge, compiled for each instruction set and chosen at run time.
namespace libreward::topology {

// Appends the edges with a length in (above, up_to].
void collect_edges(DistanceMatrix distances, float above, float up_to, std::vector<Edge>& edges);

// Whether some vertex is strictly closer to both `a` and `b` than they are to each other.
bool has_closer_vertex(DistanceMatrix distances, Vertex a, Vertex b);

// Adds the leading edges that cannot change homology to `joined`, and counts them. Such an edge has a
// vertex in its lune, and no edge of `active` leads from its ends into the lune.
std::size_t join_inert_edges(std::span<const Edge> edges, const Graph& active, Graph& joined);

}  // namespace libreward::topology
