#include "scoring/grouping.h"

#include <unordered_map>
#include <utility>

#include "base/error.h"
#include "reward/advantages.h"
#include "text/squeezed.h"

namespace libreward {
namespace {

constexpr std::size_t max_group_size = 4096;

[[noreturn]] void fail(const Rollout& member, const std::string& cause) {
  member.refuse("group " + member.group.value_or("").substr(0, 100) + " " + cause);
}

void check_joins(const Rollout& member, const Rollout& first, std::size_t size) {
  if (size == max_group_size) fail(member, "has more than " + std::to_string(max_group_size) + " rollouts");
  if (member.problem == first.problem || Squeezed(member.problem).text == Squeezed(first.problem).text)
    return;
  fail(member,
       "has rollouts of different problems, which cannot be siblings: give each problem its own `group`");
}

}  // namespace

Grouping::Members Grouping::next(const std::function<void()>& poll) {
  Members members;
  if (groups_.empty()) {
    std::optional<Rollout> rollout = source_();
    if (!rollout) return members;
    if (!rollout->group) {
      members.push_back(*std::move(rollout));
      ++streamed_;
      return members;
    }
    hold_the_rest(*std::move(rollout), poll);
  }
  if (groups_started_ == groups_.size()) return members;
  for (const std::size_t slot : groups_[groups_started_++]) members.push_back(std::move(held_[slot].rollout));
  return members;
}

void Grouping::hold_the_rest(Rollout first, const std::function<void()>& poll) {
  std::unordered_map<std::string, std::size_t> by_name;
  for (std::optional<Rollout> rollout = std::move(first); rollout; rollout = source_()) {
    const std::size_t index =
        rollout->group ? by_name.try_emplace(*rollout->group, groups_.size()).first->second : groups_.size();
    if (index == groups_.size()) {
      groups_.emplace_back();
    } else {
      check_joins(*rollout, held_[groups_[index].front()].rollout, groups_[index].size());
    }
    groups_[index].push_back(held_.size());
    held_.push_back({*std::move(rollout), {}});
    poll();
  }
}

void Grouping::deliver(Rollout& rollout, Result result) {
  if (streamed_ > 0) {
    --streamed_;
    sink_(rollout, std::move(result));
    return;
  }
  const std::vector<std::size_t>& group = groups_[groups_finished_];
  Slot& latest = held_[group[members_finished_]] = {std::move(rollout), std::move(result)};
  if (++members_finished_ < group.size()) return;
  members_finished_ = 0;
  ++groups_finished_;
  std::vector<Result*> results;
  for (const std::size_t slot : group) {
    results.push_back(&held_[slot].result);
    held_[slot].ready = true;
  }
  if (latest.rollout.group)
    add_advantages(results, latest.rollout.settings ? *latest.rollout.settings : settings_);
  while (slots_sent_ < held_.size() && held_[slots_sent_].ready) {
    Slot slot = std::move(held_[slots_sent_++]);
    sink_(slot.rollout, std::move(slot.result));
  }
}

}  // namespace libreward
