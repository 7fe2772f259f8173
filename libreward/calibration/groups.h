#pragma once

#include <span>
#include <string>
#include <vector>

#include "calibration/labelled_rollout.h"

namespace libreward {

// The labelled rollouts at one problem, as indices.
struct Group {
  std::string problem_key;
  std::vector<std::size_t> right, wrong;

  bool is_mixed() const { return !right.empty() && !wrong.empty(); }
  std::vector<std::size_t> members() const;
};

// A trainer compares the rollouts of one policy, so by default models are kept apart.
enum class Models { apart, together };

std::vector<Group> groups_of(std::span<const LabelledRollout> rollouts, Models models);
std::vector<Group> mixed_only(std::vector<Group> groups);
std::vector<Group> take_groups(std::span<const Group> groups, std::span<const std::size_t> indices);

// Of rollouts or of groups.
std::vector<std::string> problem_keys(const auto& items) {
  std::vector<std::string> keys;
  keys.reserve(items.size());
  for (const auto& item : items) keys.push_back(item.problem_key);
  return keys;
}

// These take a score for each rollout. Ties count half.
double auc(const Group& group, std::span<const double> scores);
// The chance that the top score is a right rollout's.
double best_is_right(const Group& group, std::span<const double> scores);
// Kendall's tau-a.
double rank_correlation(const Group& group, std::span<const double> one, std::span<const double> other);

}  // namespace libreward
