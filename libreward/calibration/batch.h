#pragma once

#include <functional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "calibration/labelled_rollout.h"
#include "scoring/scorer.h"

namespace libreward {

// Either may be empty.
struct Monitor {
  Scorer::StopRequested stop_requested;
  std::function<void(std::size_t done, std::size_t total)> on_progress;
};

// Variants of rollouts, scored problem by problem. Few are in memory at once, and those of one problem find
// each other's vectors there, however large the data is.
class Batch {
 public:
  // `make` gives a variant of `original`. `measured` gets its result, with no step but the likely error, and
  // with terms and features only in its evidence. Both must outlive `run`.
  void add(const LabelledRollout& original, std::function<Rollout()> make, Result& measured);

  std::size_t size() const { return size_; }

  void run(const Scorer& scorer, const Monitor& monitor) const;

 private:
  struct Job {
    std::function<Rollout()> make;
    Result* measured;
  };

  std::vector<std::vector<Job>> problems_;  // In the order of their first jobs.
  std::unordered_map<std::string_view, std::size_t> by_key_;
  std::size_t size_ = 0;
};

}  // namespace libreward
