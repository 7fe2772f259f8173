#include "cli/command.h"
#include "cli/common_options.h"
#include "cli/input_file.h"
#include "cli/output_file.h"
#include "cli/progress_bar.h"
#include "cli/result_table.h"
#include "cli/terminal.h"
#include "records/result_json.h"

namespace libreward {
namespace {

struct ScoreOptions : CommonOptions {
  bool with_steps = false;
  bool with_details = false;
};

void score(const ScoreOptions& options) {
  options.check_paths();
  InputFile input(options.rollouts_path);
  const std::unique_ptr<GoldTable> gold = options.load_gold();
  const Scorer scorer = options.load_scorer(options.config());

  OutputFile output(options.output_path);
  ResultTable table(terminal_columns(), options.with_steps);
  ProgressBar progress(scorer.info().device, input.size());
  score_records(scorer, input.records(), gold.get(), options.with_details, [&](const ScoredRecord& scored) {
    if (output.is_terminal()) {
      progress.erase();
      output.write(table.row(scored));
    } else {
      output.write(result_json(scored, options.with_steps));
    }
    progress.advance(scored.input_end);
  });
  output.finish();
}

}  // namespace

Command score_command() {
  const auto options = std::make_shared<ScoreOptions>();
  Command command{"score", "Score rollouts: a table on a terminal, else one line of JSON each",
                  options->declare(), [options] { score(*options); }};
  command.options.push_back({"--steps", "", "Adds each step's span and reward", &options->with_steps});
  command.options.push_back({"--details", "",
                             "Adds all of the paper's features, the diagrams and the aligned pairs",
                             &options->with_details});
  return command;
}

}  // namespace libreward
