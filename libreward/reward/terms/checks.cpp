// False equalities cost. One that the trace goes on to correct costs little.

#include "reward/term.h"

namespace libreward::terms {

Measure checks(const TermInput& input, const NamedNumbers& parameters) {
  std::vector<double> values(input.trace.steps.size() + 1);
  for (const FailedCheck& check : input.derivation.failed_checks) {
    values[check.step + 1] += 1;
    if (check.corrected_at) values[*check.corrected_at + 1] -= 1 - parameters.at("corrected_cost");
  }
  for (double failures = 0; double& value : values) value = 1 / (1 + (failures += value));
  return {values.back(), values};
}

}  // namespace libreward::terms
