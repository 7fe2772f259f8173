#include "reward/geometry.h"

#include <algorithm>

namespace libreward {

float Cosines::best(std::size_t row) const {
  float highest = 0;
  for (const float cosine : (*this)[row]) highest = std::max(highest, cosine);
  return highest;
}

Cosines cosines_between(const EmbeddedText& rows, const EmbeddedText& columns, std::size_t width) {
  return {similarities(rows.vectors, columns.vectors, width), columns.vectors.size()};
}

Geometry measure_geometry(const EmbeddedRollout& rollout) {
  const std::size_t points = rollout.trace.vectors.size();
  Geometry geometry;
  geometry.width = rollout.width;
  geometry.among_trace = {self_similarities(rollout.trace.vectors, rollout.width), points};
  // The matrix serves as the distances for a while, as it may be 64 MB.
  const auto complement = [&] {
    for (float& value : geometry.among_trace.values) value = 1 - value;
  };
  complement();
  geometry.diagrams = rips_persistence(geometry.among_trace.values, points);
  complement();
  geometry.to_problem = cosines_between(rollout.trace, rollout.problem, rollout.width);
  for (const std::vector<EmbeddedText>* texts : {&rollout.solutions, &rollout.siblings}) {
    for (const EmbeddedText& text : *texts) {
      geometry.references.push_back({text.text, text.vectors, texts == &rollout.siblings,
                                     cosines_between(rollout.trace, text, rollout.width),
                                     cosines_between(text, rollout.problem, rollout.width)});
    }
  }
  return geometry;
}

}  // namespace libreward
