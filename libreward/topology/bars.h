#pragma once

#include "topology/persistence.h"
#include "topology/reduced_complex.h"

namespace libreward::topology {

// The persistence diagrams of a reduced complex, by GUDHI's persistent cohomology.
Diagrams bars_of(const ReducedComplex& complex);

}  // namespace libreward::topology
