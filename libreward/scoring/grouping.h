#pragma once

#include <atomic>
#include <cstddef>
#include <deque>
#include <optional>
#include <vector>

#include "scoring/scorer.h"

namespace libreward {

// Brings the members of each group together for scoring, and puts the results back in input order with their
// advantages. A sibling may come at any place, so the first rollout with a `group` has all the rest read.
class Grouping {
 public:
  // Those of one group, or a rollout on its own.
  using Members = std::vector<Rollout>;

  Grouping(const Scorer::Source& source, const Scorer::Sink& sink, const RewardSettings& settings)
      : source_(source), sink_(sink), settings_(settings) {}

  // Empty at the end. Runs on the calling thread, which `poll` may cancel.
  Members next(const std::function<void()>& poll);
  // Takes the results in the order in which `next` gave the rollouts. Runs on any thread, one call at a time.
  void deliver(Rollout& rollout, Result result);

 private:
  struct Slot {
    Rollout rollout;
    Result result;
    bool ready = false;
  };

  void hold_the_rest(Rollout first, const std::function<void()>& poll);

  const Scorer::Source& source_;
  const Scorer::Sink& sink_;
  const RewardSettings& settings_;

  // Both are filled before the first held rollout is given out, and keep their size from then on.
  std::deque<Slot> held_;
  std::vector<std::vector<std::size_t>> groups_;  // Indices into `held_`.

  std::size_t groups_started_ = 0;
  std::atomic<std::size_t> streamed_ = 0;  // Given out before any was held, and not yet delivered.
  std::size_t groups_finished_ = 0;
  std::size_t members_finished_ = 0;
  std::size_t slots_sent_ = 0;
};

}  // namespace libreward
