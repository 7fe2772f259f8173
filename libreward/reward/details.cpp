#include "reward/details.h"

#include <algorithm>
#include <iterator>

namespace libreward {
namespace {

Walk walk_of(const EmbeddedText& trace, std::size_t width) {
  std::vector<std::uint32_t> steps;
  std::ranges::remove_copy(trace.text.point_of, std::back_inserter(steps), ParsedText::unread);
  return cluster_steps(self_similarities(trace.vectors, width), trace.vectors.size(), steps);
}

}  // namespace

Details describe(const EmbeddedRollout& embedded, const Geometry& geometry, BestAlignment best) {
  Details details;
  details.topology = all_features(geometry.diagrams);
  details.graph = graph_features(walk_of(embedded.trace, embedded.width));
  details.diagrams = geometry.diagrams;
  details.alignment = std::move(best.alignment);
  if (!geometry.references.empty()) {
    const Reference& reference = geometry.references[best.reference];
    details.similarities = similarity_table(embedded.trace.text.point_of, reference);
    for (const Step& step : reference.text.steps) details.gold_steps.push_back(step.text);
  }
  return details;
}

}  // namespace libreward
