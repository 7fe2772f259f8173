#pragma once

#include <span>
#include <vector>

#include "config/config.h"
#include "reward/rollout.h"

// Weighs evidence into a reward, as docs/reward.md defines it.
namespace libreward {

// For each of the config's clusters, the mean of its standardised members.
std::vector<double> cluster_values(const AllFeatures& features, const Config& config);

// Factors, or with the paper's formula summands.
std::vector<Term> weigh(const Evidence& evidence, const Config& config);

// Before any outcome.
double process_reward(std::span<const Term> terms, const Config& config);

inline double process_reward(const Evidence& evidence, const Config& config) {
  return process_reward(weigh(evidence, config), config);
}

// What a prefix is worth before its ending and its guards are known.
double prefix_credit(double progress, double values, const Config& config);

}  // namespace libreward
