#pragma once

#include <memory>
#include <vector>

#include "calibration/batch.h"
#include "calibration/groups.h"
#include "cli/commands.h"
#include "cli/progress_bar.h"

// What the commands that compare right with wrong rollouts share.
namespace libreward {

inline Models models_of(const LabelledOptions& options) {
  return options.across_models ? Models::together : Models::apart;
}

inline std::vector<LabelledRollout> load_labelled(const LabelledOptions& options) {
  const Inputs inputs = options.open_inputs();
  return read_labelled(inputs.rollouts->records(), inputs.gold.get());
}

// Its bar lasts as long as it does.
inline Monitor progress_monitor(const Scorer& scorer) {
  const auto bar = std::make_shared<std::optional<ProgressBar>>();
  return {{}, [bar, device = scorer.info().device](std::size_t done, std::size_t total) {
            (*bar ? **bar : bar->emplace(device, total)).advance(done);
          }};
}

}  // namespace libreward
