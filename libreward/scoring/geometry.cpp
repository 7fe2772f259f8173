#include "scoring/geometry.h"

#include <algorithm>

#include "encoder/similarity.h"
#include "topology/persistence.h"

namespace libreward {

Geometry measure_geometry(std::span<const StepVector> vectors, std::size_t trace_points, std::size_t width) {
  std::vector<const float*> all(vectors.size());
  std::ranges::transform(vectors, all.begin(), &StepVector::get);
  const UnitVectors trace = std::span(all).first(trace_points);
  const UnitVectors gold = std::span(all).subspan(trace_points);

  Geometry geometry;
  geometry.gold_points = gold.size();
  geometry.to_gold = similarities(trace, gold, width);
  geometry.among_gold = self_similarities(gold, width);

  std::vector<float> matrix = self_similarities(trace, width);
  geometry.nearest_earlier.assign(trace_points, -1);
  for (std::size_t earlier = 0; earlier < trace_points; ++earlier) {
    for (std::size_t later = earlier + 1; later < trace_points; ++later) {
      float& nearest = geometry.nearest_earlier[later];
      nearest = std::max(nearest, matrix[earlier * trace_points + later]);
    }
  }
  for (float& value : matrix) value = 1 - value;
  geometry.diagrams = rips_persistence(matrix, trace_points);
  geometry.features = shape_features(geometry.diagrams);
  return geometry;
}

}  // namespace libreward
