#include "reward/clusters.h"

#include <cmath>

#include "reward/formula.h"

namespace libreward {

std::vector<double> cluster_values(const AllFeatures& features, const RewardSettings& settings) {
  const Formula& formula = formula_of(settings);
  std::vector<double> values;
  for (const FeatureCluster& cluster : settings.clusters) {
    double sum = 0;
    for (const std::size_t member : cluster.features) {
      const auto [mean, deviation] = settings.features[member].value_or(Standardisation{});
      const double value = features[member].value_or(formula.undefined_feature.value_or(mean));
      sum += std::clamp((value - mean) / deviation, -formula.max_deviations, formula.max_deviations);
    }
    values.push_back(sum / static_cast<double>(cluster.features.size()));
  }
  return values;
}

double weighted_clusters(const AllFeatures& features, const RewardSettings& settings) {
  const std::vector<double> values = cluster_values(features, settings);
  double sum = 0;
  for (std::size_t i = 0; i < values.size(); ++i) sum += settings.clusters[i].weight * values[i];
  return sum;
}

double topology_factor(const AllFeatures& features, const RewardSettings& settings) {
  constexpr double limit = 10;  // Keeps any weights from overflowing.
  return std::exp(std::clamp(weighted_clusters(features, settings), -limit, limit));
}

}  // namespace libreward
