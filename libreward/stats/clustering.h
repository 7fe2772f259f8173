#pragma once

#include <cstddef>
#include <vector>

#include "stats/columns.h"

// The paper's Appendix I: features are clustered by average linkage on the distance 1 - |correlation|.
namespace libreward {

// Indices of features, ascending.
using Cluster = std::vector<std::size_t>;

struct Partition {
  std::vector<Cluster> clusters;  // In the order of their first members.
  double silhouette = 0;          // The mean over features; one that is alone in its cluster has 0.
};

// Pearson's, between every two features. A constant feature has 0 with each other one.
Columns correlations(const Columns& features);

// The partitions into 2, 3, and so on up to one fewer than the features, of which there are at least 3.
std::vector<Partition> partitions(const Columns& features);

// The one with the highest silhouette; of equals, the one with the fewest clusters.
Partition best_partition(const Columns& features);

// For each cluster, the mean of its standardised members.
Columns representatives(const Columns& features, const std::vector<Cluster>& clusters);

}  // namespace libreward
