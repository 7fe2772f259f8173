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

Details describe(const EmbeddedRollout& embedded, const Geometry& geometry, const Derivation& derivation,
                 BestAlignment best) {
  Details details;
  details.topology = all_features(geometry.diagrams);
  details.graph = graph_features(walk_of(embedded.trace, embedded.width));
  details.diagrams = geometry.diagrams;
  details.alignment = std::move(best.alignment);
  details.failed_checks = derivation.failed_checks;
  for (const DerivedClaim& claim : derivation.claims) {
    details.claims.push_back(
        {claim.span, !claim.refuted && any_states(geometry.references, claim.fingerprint)});
  }
  if (!geometry.references.empty()) {
    const Reference& reference = geometry.references[best.reference];
    details.similarities = similarity_table(embedded.trace.text.point_of, reference);
    for (const Step& step : reference.text.steps) details.gold_steps.push_back(step.text);
    for (const DerivedClaim& claim : derived_claims(reference.text.claims, embedded.problem.text.claims)) {
      if (embedded.trace.text.claims.states(claim.fingerprint)) continue;
      details.missed_claims.emplace_back(claim.span.of(reference.text.source));
    }
  }
  return details;
}

}  // namespace libreward
