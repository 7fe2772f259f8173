#include "stats/clustering.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace libreward {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

Columns correlation_distances(const Columns& features) {
  Columns distances = correlations(features);
  for (Column& column : distances) {
    // Multiples of one feature must tie at 0, or rounding would decide their order and their silhouettes.
    for (double& value : column) value = std::abs(value) > 1 - 1e-12 ? 0 : 1 - std::abs(value);
  }
  return distances;
}

double mean_distance(const Columns& distances, const Cluster& from, const Cluster& to) {
  double sum = 0;
  for (const std::size_t i : from) {
    for (const std::size_t j : to) sum += distances[i][j];
  }
  return sum / static_cast<double>(from.size() * to.size());
}

void merge_nearest(std::vector<Cluster>& clusters, const Columns& distances) {
  double least = infinity;
  std::size_t kept = 0;
  std::size_t absorbed = 1;
  for (std::size_t i = 0; i < clusters.size(); ++i) {
    for (std::size_t j = i + 1; j < clusters.size(); ++j) {
      if (const double distance = mean_distance(distances, clusters[i], clusters[j]); distance < least) {
        least = distance;
        kept = i;
        absorbed = j;
      }
    }
  }
  clusters[kept].insert(clusters[kept].end(), clusters[absorbed].begin(), clusters[absorbed].end());
  std::ranges::sort(clusters[kept]);
  clusters.erase(clusters.begin() + static_cast<std::ptrdiff_t>(absorbed));
}

double silhouette(const std::vector<Cluster>& clusters, const Columns& distances) {
  double sum = 0;
  for (const Cluster& own : clusters) {
    if (own.size() == 1) continue;
    const auto size = static_cast<double>(own.size());
    for (const std::size_t feature : own) {
      const double within = mean_distance(distances, {feature}, own) * size / (size - 1);
      double nearest = infinity;
      for (const Cluster& other : clusters) {
        if (&other != &own) nearest = std::min(nearest, mean_distance(distances, {feature}, other));
      }
      if (nearest != within) sum += (nearest - within) / std::max(nearest, within);
    }
  }
  return sum / static_cast<double>(distances.size());
}

}  // namespace

Columns correlations(const Columns& features) {
  Columns scores(features.size());
  std::ranges::transform(features, scores.begin(), standardised);
  Columns matrix(features.size(), Column(features.size(), 1));
  for (std::size_t i = 0; i < scores.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double sum = std::inner_product(scores[i].begin(), scores[i].end(), scores[j].begin(), 0.0);
      matrix[i][j] = matrix[j][i] = std::clamp(sum / static_cast<double>(scores[i].size()), -1.0, 1.0);
    }
  }
  return matrix;
}

std::vector<Partition> partitions(const Columns& features) {
  const Columns distances = correlation_distances(features);
  std::vector<Cluster> clusters(features.size());
  for (std::size_t i = 0; i < clusters.size(); ++i) clusters[i] = {i};
  std::vector<Partition> all;
  while (clusters.size() > 2) {
    merge_nearest(clusters, distances);
    all.push_back({clusters, silhouette(clusters, distances)});
  }
  std::ranges::reverse(all);
  return all;
}

Partition best_partition(const Columns& features) {
  const std::vector<Partition> all = partitions(features);
  return *std::ranges::max_element(all, {}, &Partition::silhouette);
}

Columns representatives(const Columns& features, const std::vector<Cluster>& clusters) {
  Columns means;
  for (const Cluster& cluster : clusters) {
    Column& mean = means.emplace_back(features.front().size());
    for (const std::size_t member : cluster) {
      const Column scores = standardised(features[member]);
      for (std::size_t row = 0; row < mean.size(); ++row) {
        mean[row] += scores[row] / static_cast<double>(cluster.size());
      }
    }
  }
  return means;
}

}  // namespace libreward
