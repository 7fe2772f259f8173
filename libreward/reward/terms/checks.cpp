// False equalities cost. One that the trace goes on to correct costs little.

#include <cmath>

#include "reward/term.h"

namespace libreward::terms {

Measure checks(const TermInput& input, const NamedNumbers& parameters) {
  const double forgiven = 1 - std::min(parameters.at("corrected_cost"), 1.0);
  // Otherwise a policy that cannot add yet would do best to hide the results of its sums.
  const auto levelled = [further = parameters.at("further_cost")](double failures) {
    return failures <= 1 ? failures : 1 + further * (1 - 1 / failures);
  };
  std::vector<double> prefixes(input.trace.steps.size() + 1);
  double standing = 0;
  for (const FailedCheck& check : input.derivation.failed_checks) {
    prefixes[check.step + 1] += 1;
    if (check.restated_at) prefixes[*check.restated_at + 1] -= forgiven;
    standing += check.corrected ? 1 - forgiven : 1;
  }
  for (double failures = 0; double& value : prefixes) value = 1 / (1 + levelled(failures += value));
  // Long thinking tries things out and drops them, so there a false equality says less.
  const double length = static_cast<double>(input.trace.distinct_tokens) / parameters.at("long_trace_tokens");
  return {1 / (1 + levelled(standing / std::hypot(1, length))), prefixes};
}

}  // namespace libreward::terms
