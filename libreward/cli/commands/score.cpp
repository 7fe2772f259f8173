#include "cli/command.h"
#include "cli/common_options.h"
#include "cli/input_file.h"
#include "cli/progress_bar.h"
#include "cli/result_table.h"
#include "cli/resumable_output.h"
#include "cli/terminal.h"
#include "records/result_json.h"

namespace libreward {
namespace {

struct ScoreOptions : CommonOptions {
  bool with_steps = false;
  bool with_details = false;
};

std::string settings_of(const Scorer& scorer, const ScoreOptions& options) {
  const ScorerInfo& info = scorer.info();
  return LIBREWARD_VERSION + info.fingerprint + info.device + (options.with_steps ? " steps" : "") +
         (options.with_details ? " details" : "");
}

void score(const ScoreOptions& options) {
  options.check_paths();
  InputFile input(options.rollouts_path);
  const std::unique_ptr<GoldTable> gold = options.load_gold();
  const Scorer scorer = options.load_scorer(options.config());

  ResumableOutput output(options.output_path, settings_of(scorer, options));
  ResultTable table(terminal_columns(), options.with_steps);
  ProgressBar progress(scorer.info().device, input.size());
  const auto write = [&](const ScoredRecord& scored) {
    if (output.is_terminal()) progress.erase();
    output.write(scored.input_hash,
                 output.is_terminal() ? table.row(scored) : result_json(scored, options.with_steps));
    progress.advance(scored.input_end);
  };
  const auto is_done = [&](const Hash& rollout) { return output.keep_line(rollout); };
  score_records(scorer, input.records(),
                {.gold = gold.get(), .with_details = options.with_details, .is_done = is_done}, write);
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
