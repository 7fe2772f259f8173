#include "evaluation/evaluate.h"

#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/labelled_input.h"
#include "cli/output_file.h"
#include "evaluation/evaluation_text.h"

namespace libreward {

void run_evaluate(const EvaluateOptions& options) {
  std::vector<LabelledRollout> rollouts = load_labelled(options);
  OutputFile output(options.output_path);
  const Scorer scorer(options.config(), options.scorer);
  const nlohmann::ordered_json evaluation =
      evaluate(scorer, std::move(rollouts), {models_of(options), options.hacks, options.with_references},
               progress_monitor(scorer));
  output.write(output.is_terminal() ? evaluation_text(evaluation) : evaluation.dump(1) + '\n');
  output.finish();
  if (options.output_path != "-") std::cerr << evaluation_text(evaluation);
}

}  // namespace libreward
