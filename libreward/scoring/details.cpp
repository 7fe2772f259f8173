#include "scoring/details.h"

namespace libreward {

Details describe(const Reading& reading, std::span<const StepVector> /*vectors*/, std::size_t /*width*/,
                 const Geometry& geometry, BestAlignment best) {
  Details details{geometry.diagrams, {}, std::move(best.similarities), std::move(best.alignment)};
  if (!reading.solutions.empty()) {
    for (const Step& step : reading.solutions[best.solution].steps) details.gold_steps.push_back(step.text);
  }
  return details;
}

}  // namespace libreward
