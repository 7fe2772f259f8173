#include "calibration/calibrate.h"

#include <iostream>

#include "base/error.h"
#include "cli/labelled_input.h"
#include "cli/output_file.h"

namespace libreward {

void run_calibrate(const CalibrateOptions& options) {
  if (options.target != "correct" && options.target != "alignment") {
    throw Error(ErrorKind::argument, "--target must be correct or alignment, not '" + options.target + "'");
  }
  const auto target = options.target == "correct" ? CalibrationTarget::correct : CalibrationTarget::alignment;
  std::vector<LabelledRollout> rollouts = load_labelled(options);
  OutputFile output(options.output_path);
  Config config = options.config();
  config.calibrated_for.encoder = any_encoder;
  const Scorer scorer(config, options.scorer);
  const std::string yaml =
      calibrate(scorer, std::move(rollouts), {target, models_of(options), options.find_clusters},
                progress_monitor(scorer));
  output.write(yaml);
  output.finish();
  if (options.output_path != "-") std::cerr << yaml.substr(0, yaml.find("version:"));
}

}  // namespace libreward
