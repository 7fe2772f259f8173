#pragma once

#include <cstdint>
#include <memory>
#include <memory_resource>
#include <span>
#include <vector>

#include "topology/edge.h"
#include "topology/vertex_set.h"
#include "topology/work_budget.h"

namespace libreward::topology {

// Generators are numbered in order of birth.
using Generator = std::uint32_t;
// A sum over Z/2, in ascending order.
using Chain = std::span<const Generator>;

// The class in H1 of the loop that each edge closes with the spanning forest, as a sum of living generators.
// Few edges have a class other than zero. They are called active, and only they are stored.
class LoopClasses {
 public:
  using Id = std::uint32_t;
  static constexpr Id zero = 0;

  LoopClasses(std::size_t points, WorkBudget& budget);

  const Graph& active() const { return active_; }

  // The class of the path from `a` through `via` to `b`, plus the class `offset`. Valid until the next call.
  Chain path_sum(Vertex a, Vertex via, Vertex b, Id offset);
  Id path_class(Vertex a, Vertex via, Vertex b);
  Id add_generator();
  // Returns whether the edge became active.
  bool assign(Vertex a, Vertex b, Id id);

  // Makes a chain that is not empty equal to zero, by rewriting its youngest generator in terms of the rest.
  void impose(Chain relation);

 private:
  // Lists are threaded through one pool, as most hold a single value. Link 0 ends a list.
  struct Link {
    std::uint32_t value, next;
  };
  struct Class {
    std::pmr::vector<Generator> chain;
    std::uint32_t edges = 0;
  };

  Id class_of(Vertex a, Vertex b) const;
  Id add_class(Chain chain);
  void prepend(std::uint32_t& list, std::uint32_t value);
  Chain add_chains(Chain left, Chain right, std::vector<Generator>& storage);

  WorkBudget& budget_;
  Graph active_;
  std::unique_ptr<Id[]> edge_classes_;  // Lower triangle; written only for active edges.
  std::pmr::monotonic_buffer_resource chain_memory_;
  std::vector<Class> classes_{1};
  std::vector<std::uint32_t> users_;  // Per generator, the classes that hold it or once did.
  std::vector<Link> links_{1};
  std::vector<Generator> path_, partial_;
};

}  // namespace libreward::topology
