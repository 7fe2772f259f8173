#include "reward/geometry.h"

#include <algorithm>

#include "encoder/similarity.h"

namespace libreward {

Geometry measure_geometry(std::span<const StepVector> vectors, std::size_t trace_points, std::size_t width) {
  std::vector<const float*> all(vectors.size());
  std::ranges::transform(vectors, all.begin(), &StepVector::get);
  const UnitVectors trace = std::span(all).first(trace_points);
  const UnitVectors gold = std::span(all).subspan(trace_points);

  std::vector<float> matrix = self_similarities(trace, width);
  // The matrix serves as the distances for a while, as it may be 64 MB.
  const auto complement = [&] {
    for (float& value : matrix) value = 1 - value;
  };
  complement();
  Diagrams diagrams = rips_persistence(matrix, trace_points);
  complement();
  return {.trace_points = trace_points,
          .gold_points = gold.size(),
          .among_trace = std::move(matrix),
          .to_gold = similarities(trace, gold, width),
          .among_gold = self_similarities(gold, width),
          .diagrams = std::move(diagrams)};
}

}  // namespace libreward
