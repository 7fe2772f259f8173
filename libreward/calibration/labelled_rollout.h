#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "math/span.h"
#include "records/gold.h"
#include "reward/rollout.h"

namespace libreward {

// A rollout, with what the offline commands know about it besides.
struct LabelledRollout {
  Rollout rollout;  // Never with an outcome or a group.
  std::string id_json;
  std::string problem_key;  // The same for all rollouts at one problem.
  std::string model;
  std::optional<std::string> answer;
  // From `correct`, else `outcome`, else the final answer. Nothing if that takes algebra to judge.
  std::optional<bool> correct;
  std::optional<double> rm_score;
  // The final answers of the problem's gold and of all rollouts at it. Set by `read_labelled`.
  std::shared_ptr<const std::set<std::string>> answers_in_play = nullptr;
  std::string group = {};
  // Unfinished traces that share it differ in their last step alone, which `correct` then rates.
  std::optional<std::string> fork = {};
  bool has_step_labels = false;
  std::optional<Span> first_error = {};  // In bytes. Nothing in a sound trace.

  bool has_gold() const;
};

// `gold` may be null.
LabelledRollout labelled_rollout_of(const Record& record, const GoldTable* gold);
std::vector<LabelledRollout> read_labelled(RecordReader& reader, const GoldTable* gold);

std::string problem_key(const Record& record, const Gold& gold);

// Drops those without a solution, and says how many they were.
std::size_t keep_those_with_gold(std::vector<LabelledRollout>& rollouts);

}  // namespace libreward
