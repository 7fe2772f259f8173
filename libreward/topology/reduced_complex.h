#pragma once

#include <cstddef>
#include <vector>

#include "topology/edge.h"
#include "topology/filtration.h"
#include "topology/loop_classes.h"
#include "topology/work_budget.h"

namespace libreward::topology {

// A disc glued along a sum of generators.
struct Relation {
  float length;
  std::vector<Generator> boundary;
};

// A filtered cell complex with the H0 and H1 of the Vietoris-Rips complex. Each list is in filtration order.
struct ReducedComplex {
  std::size_t points = 0;
  std::vector<Edge> tree;
  std::vector<Edge> generators;
  std::vector<Relation> relations;
};

// Throws BudgetExhausted.
ReducedComplex reduce_rips_complex(const Filtration& filtration, WorkBudget& budget);

}  // namespace libreward::topology
