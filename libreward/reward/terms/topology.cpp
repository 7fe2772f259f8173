#include "reward/clusters.h"
#include "reward/term.h"

namespace libreward::terms {

Measure topology(const TermInput& input, const NamedNumbers&) {
  if (input.evidence.has_reference) return {topology_factor(input.evidence.features, input.settings)};
  const double predicted_alignment =
      input.settings.mean_alignment +
      weighted_clusters(input.evidence.features, input.settings, &FeatureCluster::gold_free_weight);
  return {std::clamp(predicted_alignment, 0.01, 1.0)};
}

}  // namespace libreward::terms
