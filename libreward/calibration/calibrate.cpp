#include "calibration/calibrate.h"

#include <iomanip>
#include <set>
#include <sstream>

#include "base/error.h"
#include "calibration/error_fit.h"
#include "calibration/fitting.h"
#include "calibration/masking.h"
#include "calibration/thresholds.h"
#include "stats/bootstrap.h"

namespace libreward {
namespace {

constexpr std::size_t min_rollouts = 50;
constexpr std::size_t min_problems = 10;
constexpr std::size_t min_labelled_problems = 20;

std::size_t distinct(const std::vector<std::string>& keys) {
  return std::set(keys.begin(), keys.end()).size();
}

void require(std::size_t found, std::size_t needed, const std::string& what, const std::string& advice) {
  if (found >= needed) return;
  throw Error(ErrorKind::argument, "too little data: calibrating needs " + std::to_string(needed) + " " +
                                       what + ", and there are " + std::to_string(found) + advice);
}

// The comparisons of one kind. Each kind counts alike in the fit.
struct Contest {
  std::string name;
  std::vector<Group> groups;
};

// Members of mixed groups are measured masked, since on the answers the fit would rediscover the verifier.
// Their rows follow the plain ones.
std::vector<Contest> contests_of(std::span<const LabelledRollout> rollouts, Models models) {
  std::vector<Contest> contests = {
      {"mixed groups, answers masked", mixed_only(groups_of(rollouts, models))},
      {"sets of right answers, sound over flawed", dealt_out(sound_and_flawed(rollouts), rollouts)},
      {"forks, good over bad next step", forks_of(rollouts)}};
  for (Group& group : contests.front().groups) {
    for (auto* side : {&group.right, &group.wrong}) {
      for (std::size_t& row : *side) row += rollouts.size();
    }
  }
  for (Contest& contest : contests) {
    for (Group& group : contest.groups) group.weight = 1 / static_cast<double>(contest.groups.size());
  }
  return contests;
}

Measurements measure(const Scorer& scorer, const Config& config, std::span<const LabelledRollout> rollouts,
                     std::span<const Group> masked_groups, const Monitor& monitor) {
  std::vector<Result> results(2 * rollouts.size());
  const auto analysed = [settings = std::make_shared<const Config>(config)](Rollout rollout) {
    rollout.wants_analysis = true;
    rollout.settings = settings;
    return rollout;
  };
  Batch batch;
  for (std::size_t i = 0; i < rollouts.size(); ++i) {
    batch.add(rollouts[i], [&, i] { return analysed(rollouts[i].rollout); }, results[i]);
  }
  for (std::size_t index = 0; index < masked_groups.size(); ++index) {
    for (const std::size_t row : masked_groups[index].members()) {
      const LabelledRollout& member = rollouts[row - rollouts.size()];
      batch.add(
          member,
          [&, index] {
            Rollout rollout = analysed(masked(member));
            return member.has_gold() ? rollout
                                     : as_sibling(std::move(rollout), std::to_string(index), member);
          },
          results[row]);
    }
  }
  batch.run(scorer, monitor);
  Measurements measurements{.problems = problem_keys(rollouts), .rows = {}};
  for (Result& result : results) measurements.rows.push_back(std::move(result.evidence));
  return measurements;
}

// Each group's AUC comes from weights that were fitted without its problem.
void fit_terms(const Measurements& data, std::span<const Contest> contests, Config& config,
               std::ostream& report) {
  std::vector<Group> groups;
  for (const Contest& contest : contests)
    groups.insert(groups.end(), contest.groups.begin(), contest.groups.end());
  if (groups.empty()) return;
  const LabelFit fit(data, groups, config);
  const std::vector<std::string> problems = problem_keys(groups);
  std::vector<double> aucs(groups.size());
  for (const Fold& fold : folds_by_problem(problems, calibration_folds)) {
    const std::vector<double> rewards = data.rewards(fit.fitted_to(take_groups(groups, fold.train)));
    for (const std::size_t index : fold.test) aucs[index] = auc(groups[index], rewards);
  }
  for (std::size_t first = 0; const auto& [name, members] : contests) {
    if (members.empty()) continue;
    const auto [mean, low, high] = bootstrap_mean(std::span(aucs).subspan(first, members.size()),
                                                  std::span(problems).subspan(first, members.size()));
    report << "#   AUC over " << members.size() << ' ' << name << ": " << mean << " (" << low << " to "
           << high << ")\n";
    first += members.size();
  }
  config = fit.fitted_to(groups);
}

void fit_likely_error(const Measurements& data, std::span<const LabelledRollout> rollouts, Config& config,
                      std::ostream& report) {
  std::vector<ErrorExample> examples;
  for (std::size_t row = 0; row < rollouts.size(); ++row) {
    if (const auto& error = rollouts[row].first_error) examples.push_back({data.rows[row].passages, *error});
  }
  if (examples.empty()) return;
  config.likely_error = fit_error_cues(examples, config.likely_error);
  std::ranges::transform(config.likely_error, config.likely_error.begin(), rounded);
  report << "# likely_error is fitted on " << examples.size() << " first errors.\n";
}

}  // namespace

std::string calibrate(const Scorer& scorer, std::vector<LabelledRollout> rollouts,
                      const CalibrationOptions& options, const Monitor& monitor) {
  Config config = scorer.config();
  const bool to_labels = options.target == CalibrationTarget::correct;
  const bool is_paper = config.formula == FormulaName::paper;
  if (to_labels && is_paper) {
    throw Error(ErrorKind::config, "the paper's formula is fitted to the target `alignment`, not `correct`");
  }
  const std::size_t without_gold = is_paper ? keep_those_with_gold(rollouts) : 0;
  const std::string advice =
      without_gold > 0 ? "; " + std::to_string(without_gold) + " more have no `solutions`" : "";
  const std::size_t problems = distinct(problem_keys(rollouts));
  require(rollouts.size(), min_rollouts, "rollouts", advice);
  require(problems, min_problems, "problems", advice);
  const std::vector<Contest> contests =
      to_labels ? contests_of(rollouts, options.models) : std::vector<Contest>(1);
  std::vector<std::string> labelled;
  for (const Contest& contest : contests)
    std::ranges::move(problem_keys(contest.groups), std::back_inserter(labelled));
  for (const LabelledRollout& each : rollouts) {
    if (each.first_error) labelled.push_back(each.problem_key);
  }
  require(distinct(labelled), to_labels ? min_labelled_problems : 0,
          "problems with step labels or with both a right and a wrong rollout",
          "; the target `alignment` needs no labels");

  if (!is_paper) {
    config.thresholds = fit_thresholds(scorer, rollouts, monitor);
    for (Ramp* ramp : {&config.thresholds.on_topic, &config.thresholds.repeat})
      *ramp = {rounded(ramp->low), rounded(ramp->high)};
  }
  const Measurements data = measure(scorer, config, rollouts, contests.front().groups, monitor);
  require(data.usable_rows().size(), min_rollouts, "rollouts that are not empty", "");
  if (options.find_clusters) find_clusters(data, config);
  fit_standardisation(data, config);

  std::ostringstream report;
  report.exceptions(std::ios::badbit);  // Or a lack of memory would cut the text short.
  report.imbue(std::locale::classic());
  report << std::fixed << std::setprecision(3) << calibration_opening << rollouts.size() << " rollouts of "
         << problems << " problems. Cross-validated, in " << calibration_folds << " folds by problem:\n";
  if (const std::optional<double> r2 = is_paper ? fit_to_alignment(data, config) : std::nullopt) {
    report << "#   R² of the clusters for the alignment score: " << *r2 << '\n';
  }
  if (to_labels) {
    fit_terms(data, contests, config, report);
    fit_likely_error(data, rollouts, config, report);
  } else if (!is_paper) {
    report << "# Only the thresholds and the features' scales: the target `correct` fits the weights.\n";
  }
  const auto* const precision = std::ranges::find(precision_names, scorer.info().precision);
  config.calibrated_for = {scorer.info().model_fingerprint,
                           static_cast<Precision>(precision - precision_names.begin())};
  return report.str() + config_yaml(config) + std::string(calibration_closing) + '\n';
}

}  // namespace libreward
