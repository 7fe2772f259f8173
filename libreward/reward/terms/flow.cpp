// Whether a useful step is more like the useful step before it than like an average one.

#include "reward/term.h"

namespace libreward::terms {

Measure flow(const TermInput& input, const NamedNumbers& parameters) {
  const double ample_lead = parameters.at("ample_lead");
  const double prior = parameters.at("prior_count");
  std::vector<float> useful;
  std::vector<float> recency;  // Of each earlier point: its chance of being the last useful one.
  double adjacent = 0;
  double adjacent_weight = 0;
  double any = 0;
  double any_weight = 0;
  double useful_so_far = 0;
  double recency_so_far = 0;
  for (const Point& point : input.trace.points) {
    const std::span<const float> cosines = input.geometry.among_trace[useful.size()];
    const auto own = static_cast<float>(input.relevance[point.first_step].useful);
    for (std::size_t earlier = 0; own > 0 && earlier < useful.size(); ++earlier) {
      any += own * useful[earlier] * cosines[earlier];
      adjacent += own * recency[earlier] * cosines[earlier];
      // Cut off, since subnormal numbers are slow.
      recency[earlier] = recency[earlier] < 1e-9F ? 0 : recency[earlier] * (1 - own);
    }
    any_weight += own * useful_so_far;
    adjacent_weight += own * recency_so_far;
    useful_so_far += own;
    recency_so_far += own * (1 - recency_so_far);
    useful.push_back(own);
    recency.push_back(own);
  }
  const double lead = any_weight > 0 ? adjacent - adjacent_weight * any / any_weight : 0;
  // A prior count of pairs with an ample lead gives a trace of few steps the benefit of the doubt.
  return {0.5 + 0.5 * Ramp{0, ample_lead}((lead + prior * ample_lead) / (adjacent_weight + prior))};
}

}  // namespace libreward::terms
