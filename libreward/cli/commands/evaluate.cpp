#include "evaluation/evaluate.h"

#include <iostream>

#include "base/json.h"
#include "cli/labelled_options.h"
#include "cli/output_file.h"
#include "evaluation/evaluation_text.h"

namespace libreward {
namespace {

struct EvaluateOptions : LabelledOptions {
  int hacks = static_cast<int>(EvaluationOptions().hack_sample);
  bool with_references = false;
};

void run(const EvaluateOptions& options) {
  std::vector<LabelledRollout> rollouts = options.load_labelled();
  OutputFile output(options.output_path);
  const Scorer scorer = options.load_scorer(options.config());
  const nlohmann::ordered_json evaluation =
      evaluate(scorer, std::move(rollouts),
               {options.models(), static_cast<std::size_t>(options.hacks), options.with_references},
               progress_monitor(scorer));
  output.write(output.is_terminal() ? evaluation_text(evaluation) : evaluation.dump(1) + '\n');
  output.finish();
  if (options.output_path != "-") std::cerr << evaluation_text(evaluation);
}

}  // namespace

Command evaluate_command() {
  const auto options = std::make_shared<EvaluateOptions>();
  Command command{"evaluate",
                  "Tell whether the reward helps on your rollouts: tables on a terminal, else JSON",
                  options->declare_labelled(), [options] { run(*options); }};
  command.options.push_back(
      {"--hacks", "N", "How many rollouts the hack table edits (100)", &options->hacks});
  command.options.push_back({"--references", "", "Also tries a problem's own right rollouts as its gold",
                             &options->with_references});
  return command;
}

}  // namespace libreward
