// The paper's signal: the weighted clusters of the trace's own persistence features.

#include "reward/clusters.h"
#include "reward/term.h"

namespace libreward::terms {

Measure topology(const TermInput& input, const NamedNumbers&) {
  return {topology_factor(input.evidence.features, input.settings)};
}

}  // namespace libreward::terms
