#pragma once

#include <deque>
#include <nlohmann/json_fwd.hpp>

#include "calibration/attempts.h"
#include "calibration/batch.h"

namespace libreward {

// How often each edit beats or ties the original trace, under the scorer's config and under the paper's.
class HackTable {
 public:
  // Adds the edits of a seeded sample of the attempts to `batch`. The attempts must outlive its run.
  HackTable(std::span<const Attempt> attempts, std::size_t sample, const std::shared_ptr<const Config>& paper,
            Batch& batch);

  // Once the batch has run.
  nlohmann::ordered_json json() const;

 private:
  struct Scored {
    Result usual, paper;
  };
  struct Trial {
    std::size_t edit;
    const Attempt* attempt;
    const Scored* original;
    const Scored* edited;
  };

  std::deque<Scored> scored_;
  std::vector<Trial> trials_;
};

}  // namespace libreward
