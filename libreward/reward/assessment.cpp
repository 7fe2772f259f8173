#include "reward/assessment.h"

#include <algorithm>
#include <utility>

#include "reward/baselines.h"
#include "reward/formula.h"
#include "reward/guards.h"
#include "reward/progress.h"
#include "reward/values.h"

namespace libreward {
namespace {

// Added to each alignment term, so that a 0 in one does not hide the others.
constexpr AlignmentTerms floors = {0.05, 0.1, 0.05};

AllFeatures needed_features(const Diagrams& diagrams, const Rollout& rollout, const Config& config) {
  const auto is_usual = [](std::size_t member) {
    return std::ranges::count(feature_names, all_feature_names[member]) > 0;
  };
  const auto only_usual = [&](const FeatureCluster& cluster) {
    return std::ranges::all_of(cluster.features, is_usual);
  };
  if (rollout.wants_analysis || !std::ranges::all_of(config.clusters, only_usual))
    return all_features(diagrams);
  AllFeatures features;
  const Features usual = shape_features(diagrams);
  for (std::size_t i = 0; i < usual.size(); ++i) features[feature_index(feature_names[i])] = usual[i];
  return features;
}

// Fills in the alignment terms, and gives each step the credit that it adds to its prefix.
void follow_gold(const Reading& reading, const Geometry& geometry, std::span<const Worth> worth,
                 std::optional<Conclusion> conclusion, const Config& config, Result& result) {
  const std::vector<double> progress = progress_of_prefixes(reading, geometry, worth);
  const ValueMatch values = match_values(reading, worth, conclusion ? conclusion->step + 1 : worth.size());
  result.evidence.alignment = {floors[0] + progress.back(), floors[1] + values.reached.back(),
                               floors[2] + values.ending};
  double before = prefix_credit(floors[0], floors[1], config);
  for (std::size_t step = 0; step < worth.size(); ++step) {
    const double after =
        prefix_credit(floors[0] + progress[step + 1], floors[1] + values.reached[step + 1], config);
    result.steps[step].reward = after - std::exchange(before, after);
  }
}

// The last step takes whatever belongs to the whole trace.
void settle(std::optional<double> outcome, const Config& config, Result& result) {
  result.reward = result.process_reward = process_reward(result.terms, config);
  if (outcome) {
    result.reward = *outcome + config.process_weight * std::clamp(result.reward, 0.0, 1.0);
    for (StepReward& step : result.steps) step.reward *= config.process_weight;
  }
  if (result.steps.empty()) return;
  result.steps.back().reward = result.reward;
  for (std::size_t i = 0; i + 1 < result.steps.size(); ++i)
    result.steps.back().reward -= result.steps[i].reward;
}

}  // namespace

Result assess(const Rollout& rollout, const Reading& reading, const Geometry& geometry,
              const Alignment& alignment, const Config& config) {
  const std::vector<Step>& steps = reading.trace.steps;
  std::optional<Conclusion> conclusion = conclusion_of(rollout.trace, steps);
  if (conclusion && reading.trace.points[conclusion->step] == ReadText::unread) conclusion.reset();
  Result result;
  result.alignment_score = alignment.score;
  result.alignment_coverage = alignment.coverage;
  for (const Step& step : steps) result.steps.push_back({step.start, step.end, 0});

  Evidence& evidence = result.evidence;
  evidence.empty = steps.empty();
  evidence.has_gold = !reading.solutions.empty();
  evidence.alignment_score = alignment.score;
  evidence.features = needed_features(geometry.diagrams, rollout, config);
  if (config.formula == Formula::progress && !evidence.empty) {
    const std::vector<Worth> worth = worth_of_steps(reading, geometry);
    evidence.guards = guards_of(rollout.trace, steps, geometry, worth, conclusion);
    if (evidence.has_gold) follow_gold(reading, geometry, worth, conclusion, config, result);
  }
  if (rollout.wants_analysis)
    result.baselines = baselines_of(reading, geometry, conclusion ? conclusion->step : steps.size());

  for (const std::string_view name : feature_names) {
    result.features.push_back({name, evidence.features[feature_index(name)].value_or(0)});
  }
  result.terms = weigh(evidence, config);
  result.flags = {{"empty", evidence.empty},
                  {"unfinished", !conclusion},
                  {"gold_free", !evidence.has_gold},
                  {"long_steps", reading.trace.long_steps > 0},
                  {"subsampled", reading.trace.cut || geometry.diagrams.subsampled}};
  settle(rollout.outcome, config, result);
  return result;
}

}  // namespace libreward
