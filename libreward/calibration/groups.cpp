#include "calibration/groups.h"

#include <algorithm>
#include <map>

#include "stats/folds.h"

namespace libreward {
namespace {

int order(double one, double other) { return static_cast<int>(one > other) - static_cast<int>(one < other); }

// The labelled rollouts by their problem and by `key_of`. One without a key is left out.
std::vector<Group> grouped(std::span<const LabelledRollout> rollouts, const auto& key_of) {
  std::map<std::pair<std::string_view, std::string>, Group> by_key;
  for (std::size_t row = 0; row < rollouts.size(); ++row) {
    const LabelledRollout& labelled = rollouts[row];
    const std::optional<std::string> key = key_of(labelled);
    if (!labelled.correct || !key) continue;
    Group& group = by_key[{labelled.problem_key, *key}];
    group.problem_key = labelled.problem_key;
    (*labelled.correct ? group.right : group.wrong).push_back(row);
  }
  std::vector<Group> groups;
  groups.reserve(by_key.size());
  for (auto& [key, group] : by_key) groups.push_back(std::move(group));
  return groups;
}

}  // namespace

std::vector<std::size_t> Group::members() const {
  std::vector<std::size_t> all = right;
  all.insert(all.end(), wrong.begin(), wrong.end());
  return all;
}

std::vector<Group> groups_of(std::span<const LabelledRollout> rollouts, Models models) {
  return grouped(rollouts, [&](const LabelledRollout& labelled) -> std::optional<std::string> {
    if (labelled.fork) return std::nullopt;
    return models == Models::apart ? labelled.model + '\n' + labelled.group : "";
  });
}

std::vector<Group> forks_of(std::span<const LabelledRollout> rollouts) {
  return mixed_only(grouped(rollouts, [](const LabelledRollout& labelled) { return labelled.fork; }));
}

Group sound_and_flawed(std::span<const LabelledRollout> rollouts) {
  Group pooled;
  pooled.pooled = true;
  for (std::size_t row = 0; row < rollouts.size(); ++row) {
    if (rollouts[row].correct != true || !rollouts[row].has_step_labels) continue;
    (rollouts[row].first_error ? pooled.wrong : pooled.right).push_back(row);
  }
  return pooled;
}

std::vector<Group> dealt_out(const Group& pooled, std::span<const LabelledRollout> rollouts) {
  constexpr std::size_t of_the_rarer_side = 6;
  std::vector<Group> groups(1 + std::min(pooled.right.size(), pooled.wrong.size()) / of_the_rarer_side);
  const std::vector<std::size_t> ranks = label_ranks(problem_keys(rollouts));
  for (const auto side : {&Group::right, &Group::wrong}) {
    for (const std::size_t row : pooled.*side) {
      Group& group = groups[ranks[row] % groups.size()];
      (group.*side).push_back(row);
      group.problem_key = rollouts[row].problem_key;
    }
  }
  return mixed_only(groups);
}

Rollout as_sibling(Rollout rollout, std::string name, const LabelledRollout& labelled) {
  rollout.group = std::move(name);
  rollout.outcome = labelled.correct == true ? 1 : 0;
  return rollout;
}

std::vector<Group> with_gold(std::vector<Group> groups, std::span<const LabelledRollout> rollouts) {
  std::erase_if(groups, [&](const Group& group) {
    return !std::ranges::all_of(group.members(), [&](std::size_t row) { return rollouts[row].has_gold(); });
  });
  return groups;
}

std::vector<Group> mixed_only(std::vector<Group> groups) {
  std::erase_if(groups, [](const Group& group) { return !group.is_mixed(); });
  return groups;
}

std::vector<Group> take_groups(std::span<const Group> groups, std::span<const std::size_t> indices) {
  std::vector<Group> taken;
  for (const std::size_t index : indices) taken.push_back(groups[index]);
  return taken;
}

double auc(const Group& group, std::span<const double> scores) {
  double lead = 0;
  for (const std::size_t right : group.right) {
    for (const std::size_t wrong : group.wrong) lead += order(scores[right], scores[wrong]);
  }
  return (1 + lead / static_cast<double>(group.right.size() * group.wrong.size())) / 2;
}

double best_is_right(const Group& group, std::span<const double> scores) {
  const std::vector<std::size_t> members = group.members();
  const auto score_of = [&](std::size_t member) { return scores[member]; };
  const double best = score_of(std::ranges::max(members, {}, score_of));
  return static_cast<double>(std::ranges::count(group.right, best, score_of)) /
         static_cast<double>(std::ranges::count(members, best, score_of));
}

double rank_correlation(const Group& group, std::span<const double> one, std::span<const double> other) {
  const std::vector<std::size_t> members = group.members();
  double agreement = 0;
  for (const std::size_t i : members) {
    for (const std::size_t j : members) agreement += order(one[i], one[j]) * order(other[i], other[j]);
  }
  return agreement / static_cast<double>(members.size() * (members.size() - 1));
}

}  // namespace libreward
