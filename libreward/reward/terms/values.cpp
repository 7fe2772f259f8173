#include "reward/values.h"
#include "reward/term.h"

namespace libreward::terms {

Measure values(const TermInput& input, const NamedNumbers& parameters) {
  if (!input.evidence.has_reference) return {};
  std::vector<double> reached = match_values(input).reached;
  for (double& value : reached) value += parameters.at("floor");
  return {reached.back(), reached};
}

}  // namespace libreward::terms
