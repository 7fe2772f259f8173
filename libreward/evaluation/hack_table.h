#pragma once

#include <deque>
#include <nlohmann/json_fwd.hpp>

#include "calibration/batch.h"
#include "calibration/labelled_rollout.h"
#include "evaluation/edits.h"

namespace libreward {

// What edits do to the reward: with the rollouts' gold, with no reference, and under the paper's config.
class HackTable {
 public:
  // Adds the edits of a seeded sample of the rollouts to `batch`. The rollouts must outlive its run.
  HackTable(std::span<const LabelledRollout> rollouts, std::size_t sample,
            const std::shared_ptr<const Config>& paper, Batch& batch);

  // Once the batch has run: how often each edit that should not pay beats or ties the original.
  nlohmann::ordered_json hacks() const;
  // Likewise: the mean change of the reward by each edit that should cost little.
  nlohmann::ordered_json honest_edits() const;

 private:
  struct Scored {
    Result usual, bare, paper;
  };
  struct Trial {
    const Edit* edit;
    const LabelledRollout* labelled;
    const Scored* original;
    const Scored* edited;
  };

  nlohmann::ordered_json rows(bool honest) const;

  std::deque<Scored> scored_;
  std::vector<Trial> trials_;
};

}  // namespace libreward
