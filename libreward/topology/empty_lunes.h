#pragma once

#include <vector>

#include "topology/edge.h"
#include "topology/filtration.h"
#include "topology/work_budget.h"

namespace libreward::topology {

// Every edge whose lune is empty, and a few others, in filtration order.
std::vector<Edge> empty_lune_candidates(const Filtration& filtration, WorkBudget& budget);

}  // namespace libreward::topology
