#include "study/study.h"

#include <iostream>
#include <mutex>
#include <queue>
#include <set>
#include <unordered_map>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/output_file.h"
#include "cli/progress_bar.h"
#include "records/score_records.h"
#include "reward/details.h"
#include "text/squeezed.h"

namespace libreward {
namespace {

// Scores the rollouts that have gold, and keeps those in which there was something to align.
class Observer {
 public:
  Observer(InputFile& input, const GoldTable* gold, const Scorer& scorer)
      : reader_(input.records()), gold_(gold), progress_(scorer.info().device, input.size()) {
    scorer.score([this] { return next_rollout(); },
                 [this](const Rollout& rollout, const Result& result) { observe(rollout, result); });
    progress_.erase();
  }

  std::vector<StudyRow> rows;
  std::size_t without_solution = 0;
  std::size_t without_steps = 0;

 private:
  struct Awaited {
    std::string model;
    std::size_t input_end;
  };

  std::optional<Rollout> next_rollout() {
    while (const std::optional<Record> record = reader_.next()) {
      Rollout rollout = rollout_of(*record, gold_);
      if (rollout.solutions.empty()) {
        ++without_solution;
        continue;
      }
      const std::string& model = *models_.insert(record->label("model").value_or("unnamed")).first;
      if (models_.size() > max_study_models) {
        record->location().fail("`model` has more than " + std::to_string(max_study_models) + " values");
      }
      rollout.wants_details = true;
      const std::scoped_lock lock(mutex_);
      awaited_.push({model, reader_.bytes_read()});
      return rollout;
    }
    return std::nullopt;
  }

  // By its text, however that is spaced, since an id may be the rollout's own.
  const std::string& problem_of(const Rollout& rollout) {
    const std::string& text = is_blank(rollout.problem) ? rollout.solutions.front() : rollout.problem;
    return problems_.try_emplace(Squeezed(text).text, text).first->second;
  }

  void observe(const Rollout& rollout, const Result& result) {
    const std::scoped_lock lock(mutex_);
    const Details& details = *result.details;
    if (result.steps.empty() || details.gold_steps.empty()) {
      ++without_steps;
    } else {
      rows.push_back({awaited_.front().model, problem_of(rollout), result.steps.size(),
                      result.alignment_score, details.diagrams, details.graph});
    }
    progress_.advance(awaited_.front().input_end);
    awaited_.pop();
  }

  RecordReader& reader_;
  const GoldTable* gold_;
  ProgressBar progress_;
  std::set<std::string> models_;
  std::unordered_map<std::string, std::string> problems_;
  std::mutex mutex_;
  std::queue<Awaited> awaited_;
};

std::map<std::string, std::string> settings_of(const Scorer& scorer) {
  const Config& config = scorer.config();
  return {{"encoder", config.model},
          {"encoder_fingerprint", scorer.info().model_fingerprint},
          {"precision", scorer.info().precision},
          {"long_steps", config.long_steps == LongSteps::split ? "split" : "truncate"},
          {"alignment_mode", config.alignment_mode == AlignmentMode::global ? "global" : "local"},
          {"alignment_gap", std::to_string(config.alignment_gap)}};
}

}  // namespace

void run_study(const CommonOptions& options) {
  const Inputs inputs = options.open_inputs();
  InputFile& input = *inputs.rollouts;
  OutputFile output(options.output_path);
  if (output.is_terminal()) {
    throw Error(ErrorKind::argument, "a study is a long JSON file for `reward report`: name it with -o FILE");
  }
  const Scorer scorer(options.config(), options.scorer);

  const Observer observer(input, inputs.gold.get(), scorer);
  const std::string left_out = std::to_string(observer.without_solution) + " without `solutions` and " +
                               std::to_string(observer.without_steps) + " with an empty trace or solution";
  if (observer.rows.empty()) {
    throw Error(ErrorKind::argument, "nothing to study in " + input.records().source_name() + ", which has " +
                                         left_out + "; --gold FILE supplies solutions");
  }
  const Provenance provenance{
      settings_of(scorer),
      {{"without_solution", observer.without_solution}, {"without_steps", observer.without_steps}}};
  output.write(study_json(observer.rows, provenance));
  output.finish();
  if (observer.without_solution + observer.without_steps > 0) {
    std::cerr << "reward: rollouts left out: " << left_out << '\n';
  }
}

}  // namespace libreward
