#include "calibration/calibrate.h"

#include <iomanip>
#include <set>
#include <sstream>

#include "base/error.h"
#include "calibration/fitting.h"
#include "calibration/masking.h"
#include "reward/formula.h"
#include "stats/bootstrap.h"

namespace libreward {
namespace {

constexpr std::size_t min_rollouts = 50;
constexpr std::size_t min_problems = 10;
constexpr std::size_t min_mixed_problems = 20;

std::size_t distinct(const std::vector<std::string>& keys) {
  return std::set(keys.begin(), keys.end()).size();
}

void require(std::size_t found, std::size_t needed, const std::string& what, const std::string& advice) {
  if (found >= needed) return;
  throw Error(ErrorKind::argument, "too little data: calibrating needs " + std::to_string(needed) + " " +
                                       what + ", and there are " + std::to_string(found) + advice);
}

// Only the rollouts in `groups` are also measured masked.
Measurements measure(const Scorer& scorer, std::span<const LabelledRollout> rollouts,
                     std::span<const Group> groups, const Monitor& monitor) {
  std::vector<bool> compared(rollouts.size());
  for (const Group& group : groups) {
    for (const std::size_t member : group.members()) compared[member] = true;
  }
  std::vector<Result> plain(rollouts.size());
  std::vector<Result> hidden(rollouts.size());
  const auto analysed = [](Rollout rollout) {
    rollout.wants_analysis = true;
    return rollout;
  };
  Batch batch;
  for (std::size_t i = 0; i < rollouts.size(); ++i) {
    batch.add([&, i] { return analysed(rollouts[i].rollout); }, plain[i]);
    if (compared[i]) batch.add([&, i] { return analysed(masked(rollouts[i])); }, hidden[i]);
  }
  batch.run(scorer, monitor);
  Measurements measurements{.problems = problem_keys(rollouts), .plain = {}, .masked = {}};
  for (const Result& result : plain) measurements.plain.push_back(result.evidence);
  for (const Result& result : hidden) measurements.masked.push_back(result.evidence);
  return measurements;
}

// Each group's AUC comes from weights that were fitted without its problem.
void report_ranking(const Measurements& data, std::span<const Group> groups, const Config& config,
                    std::ostream& report) {
  const std::vector<std::string> problems = problem_keys(groups);
  std::vector<double> plain(groups.size());
  std::vector<double> hidden(groups.size());
  for (const Fold& fold : folds_by_problem(problems, calibration_folds)) {
    Config fitted = config;
    fit_to_labels(data, take_groups(groups, fold.train), fitted);
    const auto rewards = [&](std::span<const Evidence> evidence) {
      std::vector<double> values;
      for (const Evidence& each : evidence) values.push_back(process_reward(each, fitted));
      return values;
    };
    const std::vector<double> plain_rewards = rewards(data.plain);
    const std::vector<double> hidden_rewards = rewards(data.masked);
    for (const std::size_t index : fold.test) {
      plain[index] = auc(groups[index], plain_rewards);
      hidden[index] = auc(groups[index], hidden_rewards);
    }
  }
  const auto line = [&](const char* name, std::span<const double> values) {
    const auto [mean, low, high] = bootstrap_mean(values, problems);
    report << "#   AUC over " << groups.size() << " mixed groups" << name << ": " << mean << " (" << low
           << " to " << high << ")\n";
  };
  line("", plain);
  line(", answers masked", hidden);
}

}  // namespace

std::string calibrate(const Scorer& scorer, std::vector<LabelledRollout> rollouts,
                      const CalibrationOptions& options, const Monitor& monitor) {
  Config config = scorer.config();
  const bool to_labels = options.target == CalibrationTarget::correct;
  if (to_labels && config.formula == FormulaName::paper) {
    throw Error(ErrorKind::config, "the paper's formula is fitted to the target `alignment`, not `correct`");
  }
  const std::size_t without_gold = keep_those_with_gold(rollouts);
  const std::string advice =
      without_gold > 0 ? "; " + std::to_string(without_gold) + " more have no `solutions`" : "";
  const std::size_t problems = distinct(problem_keys(rollouts));
  require(rollouts.size(), min_rollouts, "rollouts with gold", advice);
  require(problems, min_problems, "problems with gold", advice);
  const std::vector<Group> groups =
      to_labels ? mixed_only(groups_of(rollouts, options.models)) : std::vector<Group>();
  require(distinct(problem_keys(groups)), to_labels ? min_mixed_problems : 0,
          "problems with both a right and a wrong rollout", "; the target `alignment` needs no labels");

  const Measurements data = measure(scorer, rollouts, groups, monitor);
  require(data.usable_rows().size(), min_rollouts, "rollouts that are not empty", "");
  if (options.find_clusters) find_clusters(data, config);
  fit_standardisation(data, config);
  const std::optional<double> r2 = fit_to_alignment(data, config);

  std::ostringstream report;
  report.imbue(std::locale::classic());
  report << std::fixed << std::setprecision(3) << calibration_opening << rollouts.size() << " rollouts of "
         << problems << " problems. Cross-validated, in " << calibration_folds << " folds by problem:\n";
  if (r2) report << "#   R² of the clusters for the alignment score: " << *r2 << '\n';
  if (!to_labels && options.find_clusters && config.formula == FormulaName::progress) {
    report << "# The new clusters count only without gold: the target `correct` gives them a `weight`.\n";
  }
  if (to_labels) {
    report_ranking(data, groups, config, report);
    fit_to_labels(data, groups, config);
  }
  const auto* const precision = std::ranges::find(precision_names, scorer.info().precision);
  config.calibrated_for = {scorer.info().model_fingerprint,
                           static_cast<Precision>(precision - precision_names.begin())};
  return report.str() + config_yaml(config) + std::string(calibration_closing) + '\n';
}

}  // namespace libreward
