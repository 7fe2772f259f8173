#include "topology/empty_lunes.h"

#include <algorithm>

#include "topology/kernels.h"
#include "topology/vertex_set.h"

namespace libreward::topology {

// From each vertex, the nearest neighbour left is kept, and erases the edges in whose lune it lies. A handful
// of such witnesses erase a whole row. A candidate is an edge that both its ends keep.
std::vector<Edge> empty_lune_candidates(const Filtration& filtration, WorkBudget& budget) {
  std::vector<Edge> candidates;
  Graph kept_by_low_end(filtration.points());
  std::vector<Level> left;
  std::vector<Vertex> witnesses;
  VertexSet nearest;
  for (std::size_t index = 0; index < filtration.points(); ++index) {
    const auto a = static_cast<Vertex>(index);
    left.assign(filtration.row(a).begin(), filtration.row(a).end());
    witnesses.clear();
    for (Level level = 0; (level = take_nearest(left, nearest)) != no_edge;) {
      budget.spend(filtration.scan_units());
      while (!nearest.empty()) {
        const Vertex b = nearest.pop();
        budget.spend(4 * (witnesses.size() + 1));
        // A witness erases no edge that ties with one of its sides in level.
        const auto is_in_lune = [&](Vertex witness) {
          return filtration.row(witness)[b] <= level && filtration.in_lune(a, b, witness);
        };
        if (std::any_of(witnesses.rbegin(), witnesses.rend(), is_in_lune)) continue;
        budget.spend(filtration.scan_units());
        erase_witnessed(left, filtration.row(b), level);
        witnesses.push_back(b);
        if (a < b) {
          kept_by_low_end.toggle(a, b);
        } else if (kept_by_low_end.contains(a, b)) {
          budget.spend_on_memory(sizeof(Edge));
          candidates.push_back(filtration.edge(a, b));
        }
      }
    }
  }
  std::ranges::sort(candidates);
  return candidates;
}

}  // namespace libreward::topology
