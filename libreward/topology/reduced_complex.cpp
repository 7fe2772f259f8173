#include "topology/reduced_complex.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include "topology/edge_batches.h"
#include "topology/graph.h"
#include "topology/kernels.h"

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

// Adds edges in order of length. The lune of an edge is the set of vertices already joined to both its ends.
class Sweep {
 public:
  Sweep(DistanceMatrix distances, WorkBudget& budget)
      : distances_(distances),
        budget_(budget),
        words_((distances.points + word_bits - 1) / word_bits),
        joined_(distances.points),
        components_(distances.points),
        classes_(distances.points, budget),
        pending_(words_) {
    complex_.points = distances.points;
  }

  ReducedComplex run() && {
    for (EdgeBatches batches(distances_); !batches.done();) {
      add_edges(batches.next());
      if (classes_.all_dead() && finish_tree()) break;
    }
    return std::move(complex_);
  }

 private:
  void add_edges(std::span<const Edge> edges) {
    budget_.spend(edges.size() * (sorting_units + 4 * joined_.words() / block_words));
    while (true) {
      edges = edges.subspan(join_inert_edges(edges, classes_.active(), joined_));
      if (edges.empty()) return;
      add_edge(edges.front());
      edges = edges.subspan(1);
    }
  }

  void add_edge(Edge edge) {
    const Vertex a = high_end(edge);
    const Vertex b = low_end(edge);
    const Word* joined_a = joined_.neighbours(a);
    const Word* joined_b = joined_.neighbours(b);
    const Word* active_a = classes_.active().neighbours(a);
    const Word* active_b = classes_.active().neighbours(b);
    Word* pending = pending_.data();
    Word any_pending = 0;
    Word any_inactive = 0;
    budget_.spend(2 * words_);
    for (std::size_t word = 0, words = words_; word < words; ++word) {
      const Word lune = joined_a[word] & joined_b[word];
      pending[word] = lune & (active_a[word] | active_b[word]);
      any_pending |= pending[word];
      any_inactive |= lune ^ pending[word];
    }
    if (any_pending != 0) {
      fill_lune(edge, any_inactive != 0);
    } else if (components_.merge(a, b)) {
      complex_.tree.push_back(edge);
    } else {
      complex_.generators.push_back(edge);
      classes_.assign(a, b, classes_.add_generator());
    }
    joined_.toggle(a, b);
  }

  // The edge equals its path through each lune vertex, so any two paths that differ give a relation.
  void fill_lune(Edge edge, bool has_zero_path) {
    const Vertex a = high_end(edge);
    const Vertex b = low_end(edge);
    LoopClasses::Id edge_class = LoopClasses::zero;
    bool class_known = has_zero_path;
    Word* pending = pending_.data();
    for (std::size_t word = 0, words = words_; word < words; ++word) {
      while (pending[word] != 0) {
        const Vertex via = first_vertex(word, pending[word]);
        if (!std::exchange(class_known, true)) {
          edge_class = classes_.path_class(a, via, b);
        } else if (const Chain& difference = classes_.path_sum(a, via, b, edge_class); !difference.empty()) {
          budget_.spend_on_memory(sizeof(Relation) + difference.size() * sizeof(Generator));
          complex_.relations.push_back({length_of(edge), difference});
          classes_.impose(difference);
        }
        // Earlier triangles already equate the paths through two joined lune vertices.
        const Word* settled = joined_.neighbours(via);
        pending[word] ^= bit_of(via);
        budget_.spend(words - word);
        for (std::size_t later = word; later < words; ++later) pending[later] &= ~settled[later];
      }
    }
    classes_.assign(a, b, edge_class);
  }

  // With no class alive, only edges with an empty lune still matter. If those close no loop, they complete
  // the tree and the sweep is over.
  bool finish_tree() {
    Components components = components_;
    std::vector<Edge> rest;
    for (std::size_t high = distances_.points - 1; high > 0; --high) {
      const auto a = static_cast<Vertex>(high);
      find_beyond_two_hops(a);
      for (std::size_t word = 0; word <= a / word_bits; ++word) {
        for (Word bits = pending_[word]; bits != 0; bits &= bits - 1) {
          const Vertex b = first_vertex(word, bits);
          budget_.spend(distances_.points / 8);
          if (has_closer_vertex(distances_, a, b)) continue;
          if (!components.merge(a, b)) return false;
          rest.push_back(make_edge(distances_.row(a)[b], a, b));
        }
      }
    }
    std::ranges::sort(rest);
    complex_.tree.insert(complex_.tree.end(), rest.begin(), rest.end());
    return true;
  }

  // Leaves in `pending_` the lower vertices that are neither joined to `vertex` nor share a neighbour with
  // it.
  void find_beyond_two_hops(Vertex vertex) {
    const Word* neighbours = joined_.neighbours(vertex);
    const std::size_t last = vertex / word_bits;
    for (std::size_t word = 0; word <= last; ++word) {
      Word beyond = ~neighbours[word] & (word == last ? bit_of(vertex) - 1 : ~Word{0});
      std::size_t steps = 0;
      for (std::size_t other = 0; other < words_ && beyond != 0; ++other) {
        for (Word bits = neighbours[other]; bits != 0 && beyond != 0; bits &= bits - 1, ++steps) {
          beyond &= ~joined_.neighbours(first_vertex(other, bits))[word];
        }
      }
      budget_.spend(steps);
      pending_[word] = beyond;
    }
  }

  static constexpr std::size_t sorting_units = 8;

  DistanceMatrix distances_;
  WorkBudget& budget_;
  std::size_t words_;
  Graph joined_;
  Components components_;
  LoopClasses classes_;
  std::vector<Word> pending_;  // The vertices still to look at.
  ReducedComplex complex_;
};

}  // namespace

ReducedComplex reduce_rips_complex(DistanceMatrix distances, WorkBudget& budget) {
  return Sweep(distances, budget).run();
}

}  // namespace libreward::topology
