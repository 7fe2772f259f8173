// How much of a reference's route the trace follows, in order, by the steps' vectors.

#include <cmath>

#include "alignment/alignment.h"
#include "reward/term_tools.h"

namespace libreward::terms {
namespace {

// Element i: how much of the reference's route the first i steps have covered, in order, from 0 to 1.
std::vector<double> route_covered(const TermInput& input, const Reference& reference) {
  // For each step of the reference, the similarity that restating the problem would already earn.
  std::vector<float> known;
  known.reserve(reference.text.steps.size());
  for (const std::uint32_t point : reference.text.point_of) known.push_back(reference.to_problem.best(point));
  std::vector<std::size_t> useful_steps;
  std::vector<float> gains;
  for (std::size_t step = 0; step < input.relevance.size(); ++step) {
    const auto useful = static_cast<float>(input.relevance[step].useful);
    if (useful == 0) continue;
    useful_steps.push_back(step);
    const std::span<const float> cosines = reference.from_trace[input.trace.point_of[step]];
    for (std::size_t j = 0; j < known.size(); ++j) {
      // The 0.05 keeps a step of the reference that only restates the problem from amplifying noise.
      gains.push_back(useful *
                      (std::max(cosines[reference.text.point_of[j]] - known[j], 0.0F) / (1.05F - known[j])));
    }
  }
  const std::vector<double> totals =
      prefix_totals({gains.data(), useful_steps.size(), known.size(), known.size()});
  std::vector<double> covered(input.relevance.size() + 1);
  for (std::size_t row = 0; row < totals.size(); ++row) {
    covered[useful_steps[row] + 1] = totals[row] / static_cast<double>(known.size());
  }
  for (std::size_t i = 1; i < covered.size(); ++i) covered[i] = std::max(covered[i], covered[i - 1]);
  return covered;
}

}  // namespace

Measure progress(const TermInput& input, const NamedNumbers& parameters) {
  const double floor = parameters.at("floor");
  const double typical = parameters.at("typical");
  return against_references(input, [&](const Reference& reference) {
    LogValues values = route_covered(input, reference);
    for (double& value : values) value = std::log((floor + value) / (floor + typical));
    return values;
  });
}

}  // namespace libreward::terms
