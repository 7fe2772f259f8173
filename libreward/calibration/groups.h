#pragma once

#include <span>
#include <string>
#include <vector>

#include "calibration/labelled_rollout.h"

namespace libreward {

// The labelled rollouts at one problem, as indices. With step labels, "right" is the better side.
struct Group {
  std::string problem_key;
  std::vector<std::size_t> right, wrong;  // Ascending.
  double weight = 1;                      // In a fit.
  bool pooled = false;                    // Whether it spans problems.

  bool is_mixed() const { return !right.empty() && !wrong.empty(); }
  std::vector<std::size_t> members() const;
};

// A trainer compares the rollouts of one policy, so by default models are kept apart.
enum class Models { apart, together };

// By problem, `model` and `group`. The continuations of forks are in none.
std::vector<Group> groups_of(std::span<const LabelledRollout> rollouts, Models models);
// The forks that have both a good and a bad next step.
std::vector<Group> forks_of(std::span<const LabelledRollout> rollouts);
// The right answers with step labels, pooled: few problems have both a sound and a flawed one.
Group sound_and_flawed(std::span<const LabelledRollout> rollouts);
// A pooled group as many small mixed ones, no two of which share a problem, so that its pairs stay few.
std::vector<Group> dealt_out(const Group& pooled, std::span<const LabelledRollout> rollouts);

// The rollout as a member of the group `name`, with its label as its outcome.
Rollout as_sibling(Rollout rollout, std::string name, const LabelledRollout& labelled);

std::vector<Group> with_gold(std::vector<Group> groups, std::span<const LabelledRollout> rollouts);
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
