#include "reward/details.h"

#include <algorithm>
#include <iterator>

#include "encoder/similarity.h"

namespace libreward {
namespace {

Walk walk_of(const Reading& reading, std::span<const StepVector> vectors, std::size_t width) {
  std::vector<const float*> points(reading.trace_points);
  std::ranges::transform(vectors.first(points.size()), points.begin(), &StepVector::get);
  std::vector<std::uint32_t> steps;
  std::ranges::remove_copy(reading.trace.points, std::back_inserter(steps), ReadText::unread);
  return cluster_steps(self_similarities(points, width), points.size(), steps);
}

}  // namespace

Details describe(const Reading& reading, std::span<const StepVector> vectors, std::size_t width,
                 const Geometry& geometry, BestAlignment best) {
  Details details{.topology = all_features(geometry.diagrams),
                  .graph = graph_features(walk_of(reading, vectors, width)),
                  .diagrams = geometry.diagrams,
                  .gold_steps = {},
                  .similarities = std::move(best.similarities),
                  .alignment = std::move(best.alignment)};
  if (!reading.solutions.empty()) {
    for (const Step& step : reading.solutions[best.solution].steps) details.gold_steps.push_back(step.text);
  }
  return details;
}

}  // namespace libreward
