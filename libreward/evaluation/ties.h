#pragma once

#include <nlohmann/json_fwd.hpp>

#include "evaluation/treatment.h"

namespace libreward {

// How the reward does where a verifier is silent, and how much it then says.
class TieEvaluation {
 public:
  // Adds what it needs to `batch`, and to the two treatments, which hold the rollouts as they are and masked.
  TieEvaluation(std::span<const LabelledRollout> rollouts, std::span<const Group> groups, Treatment& plain,
                Treatment& masked, Batch& batch);

  // These are for after the batch has run.
  nlohmann::ordered_json rankings() const;
  nlohmann::ordered_json advantages() const;
  // Each term and cluster alone, on pairs of about the same length.
  nlohmann::ordered_json terms(const RewardSettings& settings) const;

 private:
  struct Contest {
    std::string name;
    std::string key;
    std::vector<Group> groups;
    const Treatment& treatment;
  };

  std::vector<Contest> contests() const;
  nlohmann::ordered_json first_errors() const;

  std::span<const LabelledRollout> rollouts_;
  std::span<const Group> groups_;
  std::vector<Group> mixed_, mixed_with_gold_, soundness_, forks_;
  std::vector<double> brevity_;  // Minus the logarithm of each trace's bytes.
  const Treatment& plain_;
  const Treatment& masked_;
  Treatment told_wrong_, siblings_, masked_siblings_, halves_, as_trained_;
};

// The rollout as it is, with all its evidence.
Rollout analysed(const LabelledRollout& labelled);
Rollout analysed_masked(const LabelledRollout& labelled);

}  // namespace libreward
