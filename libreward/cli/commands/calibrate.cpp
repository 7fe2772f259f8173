#include "calibration/calibrate.h"

#include <iostream>

#include "base/error.h"
#include "cli/labelled_options.h"
#include "cli/output_file.h"

namespace libreward {
namespace {

struct CalibrateOptions : LabelledOptions {
  std::string target = "correct";
  bool find_clusters = false;
};

void run(const CalibrateOptions& options) {
  if (options.target != "correct" && options.target != "alignment") {
    throw Error(ErrorKind::argument, "--target must be correct or alignment, not '" + options.target + "'");
  }
  const auto target = options.target == "correct" ? CalibrationTarget::correct : CalibrationTarget::alignment;
  std::vector<LabelledRollout> rollouts = options.load_labelled();
  OutputFile output(options.output_path);
  Config config = options.config();
  config.calibrated_for.encoder = any_encoder;
  const Scorer scorer = options.load_scorer(config);
  const std::string yaml =
      calibrate(scorer, std::move(rollouts), {target, options.models(), options.find_clusters},
                progress_monitor(scorer));
  output.write(yaml);
  output.finish();
  if (options.output_path != "-") std::cerr << yaml.substr(0, yaml.find("version:"));
}

}  // namespace

Command calibrate_command() {
  const auto options = std::make_shared<CalibrateOptions>();
  Command command{"calibrate", "Fit the reward's weights to your rollouts, and write them as a config",
                  options->declare_labelled(), [options] { run(*options); }};
  command.options.push_back(
      {"--target", "TARGET", "correct (the default), or alignment, which needs no labels", &options->target});
  command.options.push_back({"--find-clusters", "", "Clusters all 28 features anew, as `reward study` does",
                             &options->find_clusters});
  return command;
}

}  // namespace libreward
