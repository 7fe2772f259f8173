#pragma once

#include <vector>

#include "reward/settings.h"

// The paper's clusters of topological features, such as C2, C3, C12 and C16.
namespace libreward {

// For each of the settings' clusters, the mean of its standardised members.
std::vector<double> cluster_values(const AllFeatures& features, const RewardSettings& settings);

double weighted_clusters(const AllFeatures& features, const RewardSettings& settings);

// The `topology` term of the default formula.
double topology_factor(const AllFeatures& features, const RewardSettings& settings);

}  // namespace libreward
