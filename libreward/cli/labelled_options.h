#pragma once

#include <memory>
#include <vector>

#include "calibration/batch.h"
#include "calibration/groups.h"
#include "cli/common_options.h"
#include "cli/progress_bar.h"

namespace libreward {

// What the commands that compare right with wrong rollouts take.
struct LabelledOptions : CommonOptions {
  bool across_models = false;

  std::vector<Option> declare_labelled() {
    std::vector<Option> options = declare();
    options.push_back({"--across-models", "", "Compares a problem's rollouts whichever `model` wrote them",
                       &across_models});
    return options;
  }

  Models models() const { return across_models ? Models::together : Models::apart; }

  std::vector<LabelledRollout> load_labelled() const {
    check_paths();
    InputFile input(rollouts_path);
    return read_labelled(input.records(), load_gold().get());
  }
};

// Its bar lasts as long as it does.
inline Monitor progress_monitor(const Scorer& scorer) {
  const auto bar = std::make_shared<std::optional<ProgressBar>>();
  return {{}, [bar, device = scorer.info().device](std::size_t done, std::size_t total) {
            (*bar ? **bar : bar->emplace(device, total)).advance(done);
          }};
}

}  // namespace libreward
