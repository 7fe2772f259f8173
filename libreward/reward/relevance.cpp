#include "reward/relevance.h"

namespace libreward {

std::vector<Relevance> relevance_of_steps(const ParsedText& trace, const Geometry& geometry,
                                          const Thresholds& thresholds) {
  std::vector<Relevance> relevance(trace.steps.size());
  const bool has_topic = geometry.to_problem.columns > 0 || !geometry.references.empty();
  for (std::size_t point = 0; point < trace.points.size(); ++point) {
    float nearest_known = geometry.to_problem.best(point);
    float nearest_topic = nearest_known;
    for (const float cosine : geometry.among_trace[point].first(point)) {
      nearest_known = std::max(nearest_known, cosine);
    }
    for (const Reference& reference : geometry.references) {
      nearest_topic = std::max(nearest_topic, reference.from_trace.best(point));
    }
    const double on_topic = has_topic ? thresholds.on_topic(nearest_topic) : 1;
    relevance[trace.points[point].first_step] = {on_topic, on_topic * (1 - thresholds.repeat(nearest_known))};
  }
  return relevance;
}

}  // namespace libreward
