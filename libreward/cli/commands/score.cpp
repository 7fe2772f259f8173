#include "cli/commands.h"
#include "cli/progress_bar.h"
#include "cli/result_table.h"
#include "cli/resumable_output.h"
#include "cli/terminal.h"
#include "records/result_json.h"

namespace libreward {
namespace {

std::string settings_of(const Scorer& scorer, const ScoreOptions& options) {
  const ScorerInfo& info = scorer.info();
  return LIBREWARD_VERSION + info.fingerprint + info.device + (options.with_steps ? " steps" : "") +
         (options.with_details ? " details" : "");
}

}  // namespace

void run_score(const ScoreOptions& options) {
  const Inputs inputs = options.open_inputs();
  InputFile& input = *inputs.rollouts;
  const Scorer scorer(options.config(), options.scorer);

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
                {.gold = inputs.gold.get(), .with_details = options.with_details, .is_done = is_done}, write);
  output.finish();
}

}  // namespace libreward
