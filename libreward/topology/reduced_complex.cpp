#include "topology/reduced_complex.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <optional>
#include <queue>
#include <utility>

#include "topology/empty_lunes.h"
#include "topology/kernels.h"
#include "topology/vertex_set.h"

namespace libreward::topology {
namespace {

class Components {
 public:
  explicit Components(std::size_t points) : parents_(points) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  // False if the two were connected already.
  bool merge(Vertex a, Vertex b) {
    a = root(a);
    b = root(b);
    parents_[a] = b;
    return a != b;
  }

 private:
  Vertex root(Vertex vertex) {
    while (parents_[vertex] != vertex) vertex = parents_[vertex] = parents_[parents_[vertex]];
    return vertex;
  }

  std::vector<Vertex> parents_;
};

// Wider windows scan each active edge less often, but queue more edges for classes that then die.
constexpr int window_levels = 4;
constexpr std::size_t vertex_units = 8;
// What a generator and its relation occupy, here and in GUDHI.
constexpr std::size_t cell_bytes = 320;

// Visits in filtration order the only edges that can change homology: those with an empty lune, and those
// that complete a triangle on an active edge. Any other edge has class zero and is never looked at.
class Sweep {
 public:
  Sweep(const Filtration& filtration, WorkBudget& budget)
      : filtration_(filtration),
        budget_(budget),
        components_(filtration.points()),
        classes_(filtration.points(), budget),
        seen_(filtration.points()) {
    complex_.points = filtration.points();
  }

  ReducedComplex run() && {
    const std::vector<Edge> candidates = empty_lune_candidates(filtration_, budget_);
    for (const Edge edge : candidates) seen_.toggle(high_end(edge), low_end(edge));
    auto candidate = candidates.begin();
    for (int first = 0; first <= top_level; first += window_levels) {
      open_window(static_cast<Level>(first));
      for (; candidate != candidates.end() && filtration_.level(*candidate) <= window_last_; ++candidate) {
        visit_queued_before(*candidate);
        visit(*candidate);
      }
      visit_queued_before(~Edge{0});
    }
    return std::move(complex_);
  }

 private:
  void open_window(Level first) {
    window_last_ = static_cast<Level>(std::min<int>(first + window_levels - 1, top_level));
    std::erase_if(watched_,
                  [&](Edge edge) { return !classes_.active().contains(high_end(edge), low_end(edge)); });
    for (const Edge edge : watched_) queue_triangles(high_end(edge), low_end(edge), first);
  }

  void visit_queued_before(Edge limit) {
    while (!queue_.empty() && queue_.top() < limit) {
      const Edge edge = queue_.top();
      queue_.pop();
      visit(edge);
    }
  }

  void visit(Edge edge) {
    current_ = edge;
    const Vertex a = high_end(edge);
    const Vertex b = low_end(edge);
    if (!classes_.assign(a, b, add_cells(a, b))) return;
    watched_.push_back(edge);
    queue_triangles(a, b, filtration_.level(edge));
  }

  // Returns the class of the current edge. It equals its path through each lune vertex, so a path that
  // differs from the first gives a relation.
  LoopClasses::Id add_cells(Vertex a, Vertex b) {
    const Level level = filtration_.level(current_);
    const Word* active_a = classes_.active().neighbours(a);
    const Word* active_b = classes_.active().neighbours(b);
    budget_.spend(4 * filtration_.scan_units());
    find_apexes(filtration_.row(a), filtration_.row(b), 0, level, apexes_);
    chosen_.select(apexes_, [&](std::size_t word) { return ~(active_a[word] | active_b[word]); });
    std::optional<LoopClasses::Id> edge_class;
    if (pop_lune_vertex(a, b)) edge_class = LoopClasses::zero;

    chosen_.select(apexes_, [&](std::size_t word) { return active_a[word] | active_b[word]; });
    while (const std::optional<Vertex> via = pop_lune_vertex(a, b)) {
      if (edge_class) {
        add_relation(classes_.path_sum(a, *via, b, *edge_class));
      } else {
        edge_class = classes_.path_class(a, *via, b);
      }
      if (chosen_.empty()) break;
      // Earlier triangles already equate the paths through two joined lune vertices.
      budget_.spend(filtration_.scan_units());
      remove_closer(filtration_.row(*via), level, chosen_);
    }
    return edge_class ? *edge_class : add_edge_with_empty_lune(a, b);
  }

  std::optional<Vertex> pop_lune_vertex(Vertex a, Vertex b) {
    while (!chosen_.empty()) {
      budget_.spend(vertex_units);
      if (const Vertex vertex = chosen_.pop(); filtration_.in_lune(a, b, vertex)) return vertex;
    }
    return std::nullopt;
  }

  LoopClasses::Id add_edge_with_empty_lune(Vertex a, Vertex b) {
    if (components_.merge(a, b)) {
      complex_.tree.push_back(current_);
      return LoopClasses::zero;
    }
    budget_.spend_on_memory(cell_bytes);
    complex_.generators.push_back(current_);
    return classes_.add_generator();
  }

  void add_relation(Chain boundary) {
    if (boundary.empty()) return;
    budget_.spend_on_memory(boundary.size_bytes());
    complex_.relations.push_back({length_of(current_), {boundary.begin(), boundary.end()}});
    classes_.impose(complex_.relations.back().boundary);
  }

  // Queues the edges that complete a triangle on an active edge, from level `first` to the window's end.
  void queue_triangles(Vertex a, Vertex b, Level first) {
    budget_.spend(2 * filtration_.scan_units());
    find_apexes(filtration_.row(a), filtration_.row(b), first, window_last_, apexes_);
    if (apexes_.empty()) return;
    queue_sides(a, b);
    queue_sides(b, a);
  }

  void queue_sides(Vertex end, Vertex other_end) {
    find_longer_sides(filtration_.row(end), filtration_.row(other_end), apexes_, seen_.neighbours(end),
                      chosen_);
    while (!chosen_.empty()) {
      const Vertex apex = chosen_.pop();
      budget_.spend_on_memory(2 * sizeof(Edge));
      seen_.toggle(end, apex);
      if (const Edge side = filtration_.edge(end, apex); side > current_) queue_.push(side);
    }
  }

  const Filtration& filtration_;
  WorkBudget& budget_;
  Components components_;
  LoopClasses classes_;
  Graph seen_;                 // Edges that are past, or will be visited without being queued again.
  std::vector<Edge> watched_;  // The active edges, and those that ceased to be so in this window.
  std::priority_queue<Edge, std::vector<Edge>, std::greater<>> queue_;
  Edge current_ = 0;
  Level window_last_ = 0;
  VertexSet apexes_, chosen_;
  ReducedComplex complex_;
};

}  // namespace

ReducedComplex reduce_rips_complex(const Filtration& filtration, WorkBudget& budget) {
  return Sweep(filtration, budget).run();
}

}  // namespace libreward::topology
