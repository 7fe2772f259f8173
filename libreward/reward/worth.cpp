#include "reward/worth.h"

#include "reward/ramp.h"

namespace libreward {

std::vector<Worth> worth_of_steps(const Reading& reading, const Geometry& geometry) {
  std::vector<Worth> worth(reading.trace.points.size());
  for (std::size_t step = 0, point = 0; step < worth.size(); ++step) {
    if (reading.trace.points[step] != point) continue;
    const std::span<const float> to_gold = geometry.to_gold_from(point);
    float nearest_known = 0;
    for (const float cosine : geometry.among_trace_from(point).first(point)) {
      nearest_known = std::max(nearest_known, cosine);
    }
    for (const std::uint32_t given : reading.problem.points)
      nearest_known = std::max(nearest_known, to_gold[given]);
    const double on_topic = to_gold.empty() ? 1 : ramp(std::ranges::max(to_gold), 0.4, 0.7);
    worth[step] = {true, on_topic, on_topic * (1 - ramp(nearest_known, 0.8, 0.95))};
    ++point;
  }
  return worth;
}

}  // namespace libreward
