#pragma once

#include <span>
#include <vector>

#include "calibration/groups.h"
#include "stats/columns.h"

namespace libreward {

// The ridge penalty on one weight: strength / 2 * (weight - centre)².
struct Prior {
  double centre = 0;
  double strength = 0;
};

// Logistic regression on the difference between each right and each wrong rollout of a group, every mixed
// group counting by its weight. `predictors` have a row for each rollout.
std::vector<double> fit_pairs(const Columns& predictors, std::span<const Group> groups,
                              std::span<const Prior> priors);

// What fit_pairs minimises, without the penalty.
double pair_loss(const Columns& predictors, std::span<const Group> groups, std::span<const double> weights);

}  // namespace libreward
