#pragma once

#include <functional>
#include <span>
#include <vector>

#include "calibration/batch.h"
#include "calibration/groups.h"

namespace libreward {

// The results of the rollouts under one change. Only those that are added get one.
class Treatment {
 public:
  using Change = std::function<Rollout(const LabelledRollout&)>;

  // Both must outlive the batch's run.
  Treatment(std::span<const LabelledRollout> rollouts, Batch& batch)
      : rollouts_(rollouts), batch_(batch), results_(rollouts.size()), added_(rollouts.size()) {}

  // A rollout that is added again keeps its first change.
  void add(std::size_t row, const Change& change) {
    if (added_[row]) return;
    added_[row] = true;
    batch_.add(
        rollouts_[row], [labelled = &rollouts_[row], change] { return change(*labelled); }, results_[row]);
  }

  void add(std::span<const Group> groups, const Change& change) {
    for (const Group& group : groups) {
      for (const std::size_t row : group.members()) add(row, change);
    }
  }

  // Each group's members are scored together, with their labels as outcomes.
  void add_as_siblings(std::span<const Group> groups, const Change& change) {
    for (const Group& group : groups) {
      add({&group, 1}, [change, name = std::to_string(batch_.size())](const LabelledRollout& labelled) {
        return as_sibling(change(labelled), name, labelled);
      });
    }
  }

  const Result& operator[](std::size_t row) const { return results_[row]; }

  // 0 for a rollout that was not added.
  std::vector<double> scores(
      const std::function<double(const Result&)>& score = &Result::process_reward) const {
    std::vector<double> values(results_.size());
    for (std::size_t row = 0; row < values.size(); ++row)
      values[row] = added_[row] ? score(results_[row]) : 0;
    return values;
  }

 private:
  std::span<const LabelledRollout> rollouts_;
  Batch& batch_;
  std::vector<Result> results_;
  std::vector<bool> added_;
};

}  // namespace libreward
