#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "calibration/groups.h"
#include "stats/bootstrap.h"

namespace libreward {

// One way to score, with a value for each rollout.
struct Contender {
  std::string name;
  std::vector<double> plain;
  std::vector<double> masked;  // Empty if it cannot be masked.
};

void to_json(nlohmann::ordered_json& json, const Estimate& estimate);

// The mean over `groups`. A pooled group spans problems, so its interval resamples those of its members.
Estimate estimate_auc(std::span<const Group> groups, std::span<const LabelledRollout> rollouts,
                      std::span<const double> scores);

// A row for each contender: how it ranks within the mixed `groups`, and by how much the first one leads it.
nlohmann::ordered_json compare(std::span<const Contender> contenders, std::span<const Group> groups,
                               std::span<const double> lengths);

}  // namespace libreward
