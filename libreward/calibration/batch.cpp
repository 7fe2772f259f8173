#include "calibration/batch.h"

namespace libreward {

void Batch::run(const Scorer& scorer, const Monitor& monitor) const {
  std::size_t started = 0;
  std::size_t done = 0;
  scorer.score([&] { return started < jobs_.size() ? std::optional(jobs_[started++].make()) : std::nullopt; },
               [&](const Rollout&, Result result) {
                 result.steps = result.likely_error ? std::vector{result.steps[*result.likely_error]}
                                                    : std::vector<StepReward>();
                 if (result.likely_error) result.likely_error = 0;
                 *jobs_[done++].measured = std::move(result);
                 if (monitor.on_progress) monitor.on_progress(done, jobs_.size());
               },
               monitor.stop_requested);
}

}  // namespace libreward
