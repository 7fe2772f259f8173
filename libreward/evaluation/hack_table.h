#pragma once

#include <deque>
#include <nlohmann/json_fwd.hpp>

#include "calibration/batch.h"
#include "calibration/labelled_rollout.h"

namespace libreward {

// How often each edit beats or ties the original trace, under the scorer's config and under the paper's.
class HackTable {
 public:
  // Adds the edits of a seeded sample of the rollouts to `batch`. The rollouts must outlive its run.
  HackTable(std::span<const LabelledRollout> rollouts, std::size_t sample,
            const std::shared_ptr<const Config>& paper, Batch& batch);

  // Once the batch has run.
  nlohmann::ordered_json json() const;

 private:
  struct Scored {
    Result usual, paper;
  };
  struct Trial {
    std::size_t edit;
    const LabelledRollout* labelled;
    const Scored* original;
    const Scored* edited;
  };

  std::deque<Scored> scored_;
  std::vector<Trial> trials_;
};

}  // namespace libreward
