#include "reward/formula.h"

#include <algorithm>
#include <cmath>

namespace libreward {
namespace {

// About the product of all factors in a good trace. It spreads rewards over [0, 1] and changes no order.
constexpr double good_product = 0.3;

double bounded(double product) { return product / (product + good_product); }

double weighted_clusters(const Evidence& evidence, const Config& config, double FeatureCluster::* weight) {
  const std::vector<double> values = cluster_values(evidence.features, config);
  double sum = 0;
  for (std::size_t i = 0; i < values.size(); ++i) sum += config.clusters[i].*weight * values[i];
  return sum;
}

double topology_factor(const Evidence& evidence, const Config& config) {
  if (evidence.empty) return 0;
  if (evidence.has_gold) {
    return std::exp(std::clamp(weighted_clusters(evidence, config, &FeatureCluster::weight), -10.0, 10.0));
  }
  const double predicted_alignment =
      config.mean_alignment + weighted_clusters(evidence, config, &FeatureCluster::gold_free_weight);
  return std::clamp(predicted_alignment, 0.01, 1.0);
}

}  // namespace

std::vector<double> cluster_values(const AllFeatures& features, const Config& config) {
  const bool as_written = config.formula == Formula::paper;
  std::vector<double> values;
  for (const FeatureCluster& cluster : config.clusters) {
    double sum = 0;
    for (const std::size_t member : cluster.features) {
      const auto [mean, deviation] = config.features[member].value_or(Standardisation{});
      const double z = (features[member].value_or(as_written ? 0 : mean) - mean) / deviation;
      sum += as_written ? z : std::clamp(z, -3.0, 3.0);
    }
    values.push_back(sum / static_cast<double>(cluster.features.size()));
  }
  return values;
}

std::vector<Term> weigh(const Evidence& evidence, const Config& config) {
  if (config.formula == Formula::paper) {
    return {{"alignment", evidence.alignment_score},
            {"topology", weighted_clusters(evidence, config, &FeatureCluster::weight)}};
  }
  std::vector<Term> terms;
  terms.reserve(alignment_term_names.size() + guard_names.size() + 1);
  for (std::size_t i = 0; i < alignment_term_names.size(); ++i) {
    terms.push_back({alignment_term_names[i], std::pow(evidence.alignment[i], config.exponents[i])});
  }
  for (std::size_t i = 0; i < guard_names.size(); ++i) terms.push_back({guard_names[i], evidence.guards[i]});
  terms.push_back({"topology", topology_factor(evidence, config)});
  return terms;
}

double process_reward(std::span<const Term> terms, const Config& config) {
  double sum = 0;
  double product = 1;
  for (const Term& term : terms) {
    sum += term.value;
    product *= term.value;
  }
  return config.formula == Formula::paper ? sum : bounded(product);
}

double prefix_credit(double progress, double values, const Config& config) {
  // Stands in for the other factors, so that in a good trace the last step has little to correct.
  constexpr double usual_rest = 0.25;
  return bounded(usual_rest * std::pow(progress, config.exponents[0]) *
                 std::pow(values, config.exponents[1]));
}

}  // namespace libreward
