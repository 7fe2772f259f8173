#include "calibration/groups.h"

#include <algorithm>
#include <map>

namespace libreward {
namespace {

int order(double one, double other) { return static_cast<int>(one > other) - static_cast<int>(one < other); }

}  // namespace

std::vector<std::size_t> Group::members() const {
  std::vector<std::size_t> all = right;
  all.insert(all.end(), wrong.begin(), wrong.end());
  return all;
}

std::vector<Group> groups_of(std::span<const LabelledRollout> rollouts, Models models) {
  std::map<std::pair<std::string_view, std::string_view>, Group> by_key;
  for (std::size_t index = 0; index < rollouts.size(); ++index) {
    const LabelledRollout& labelled = rollouts[index];
    if (!labelled.correct) continue;
    Group& group =
        by_key[{labelled.problem_key, models == Models::apart ? labelled.model : std::string_view()}];
    group.problem_key = labelled.problem_key;
    (*labelled.correct ? group.right : group.wrong).push_back(index);
  }
  std::vector<Group> groups;
  groups.reserve(by_key.size());
  for (auto& [key, group] : by_key) groups.push_back(std::move(group));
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
