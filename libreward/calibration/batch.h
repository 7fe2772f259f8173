#pragma once

#include <functional>
#include <vector>

#include "scoring/scorer.h"

namespace libreward {

// Either may be empty.
struct Monitor {
  Scorer::StopRequested stop_requested;
  std::function<void(std::size_t done, std::size_t total)> on_progress;
};

// Variants of rollouts to score in one pass. Each is made only when its turn comes, so few are in memory, and
// those added one after another share their steps' vectors.
class Batch {
 public:
  // `measured` gets the result, with no step but the likely error, and must outlive `run`.
  void add(std::function<Rollout()> make, Result& measured) { jobs_.push_back({std::move(make), &measured}); }

  std::size_t size() const { return jobs_.size(); }

  void run(const Scorer& scorer, const Monitor& monitor) const;

 private:
  struct Job {
    std::function<Rollout()> make;
    Result* measured;
  };

  std::vector<Job> jobs_;
};

}  // namespace libreward
