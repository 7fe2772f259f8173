#include "study/paper_clusters.h"

#include <algorithm>

#include "topology/features.h"

namespace libreward {

std::vector<Cluster> paper_clusters() {
  const std::vector<std::vector<std::string_view>> table = {
      {"h0_betti_centroid"},
      {"h0_betti_spread"},
      {"h0_betti_width"},
      {"h0_count", "h0_entropy", "h0_total_life", "h1_count", "h1_entropy", "h1_total_life"},
      {"h0_landscape_area", "h0_landscape_max", "h0_landscape_mean", "h0_max_life"},
      {"h0_mean_life"},
      {"h0_skewness"},
      {"h1_betti_centroid"},
      {"h1_betti_location"},
      {"h1_betti_peak"},
      {"h1_betti_spread"},
      {"h1_betti_width"},
      {"h1_landscape_area"},
      {"h1_landscape_max", "h1_max_life"},
      {"h1_landscape_mean"},
      {"h1_max_birth", "h1_max_death"},
      {"h1_mean_life"},
      {"h1_skewness"}};
  std::vector<Cluster> clusters;
  for (const auto& names : table) {
    Cluster& cluster = clusters.emplace_back();
    for (const std::string_view name : names) {
      cluster.push_back(std::ranges::find(all_feature_names, name) - all_feature_names.begin());
    }
    std::ranges::sort(cluster);
  }
  return clusters;
}

}  // namespace libreward
