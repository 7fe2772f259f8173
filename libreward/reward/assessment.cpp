#include "reward/assessment.h"

#include <algorithm>
#include <utility>

#include "reward/baselines.h"
#include "reward/credit.h"
#include "reward/details.h"
#include "reward/extra_terms.h"
#include "reward/formula.h"
#include "reward/likely_error.h"
#include "reward/verdict.h"

namespace libreward {
namespace {

AllFeatures needed_features(const Diagrams& diagrams, const Rollout& rollout,
                            const RewardSettings& settings) {
  const auto is_usual = [](std::size_t member) {
    return std::ranges::count(feature_names, all_feature_names[member]) > 0;
  };
  const auto only_usual = [&](const FeatureCluster& cluster) {
    return std::ranges::all_of(cluster.features, is_usual);
  };
  if (rollout.wants_analysis || !std::ranges::all_of(settings.clusters, only_usual))
    return all_features(diagrams);
  AllFeatures features;
  const Features usual = shape_features(diagrams);
  for (std::size_t i = 0; i < usual.size(); ++i) features[feature_index(feature_names[i])] = usual[i];
  return features;
}

// In the order of the formula's terms.
std::vector<Measure> measure_terms(const TermInput& input) {
  const Formula& formula = formula_of(input.settings);
  std::vector<Measure> measures;
  for (const TermDefinition& term : formula.terms) {
    measures.push_back(input.trace.steps.empty()
                           ? Measure{formula.neutral}
                           : term.measure(input, input.settings.parameters.find(term.name)->second));
  }
  return measures;
}

// A step earns the change that it makes to the reward of the terms that follow a trace step by step.
void reward_steps(std::span<const Measure> measures, const RewardSettings& settings, Result& result) {
  const Formula& formula = formula_of(settings);
  std::vector<Term> factors;
  const auto reward_after = [&](std::size_t steps) {
    factors.clear();
    for (std::size_t i = 0; i < measures.size(); ++i) {
      if (measures[i].prefixes.empty()) continue;
      const double exponent = settings.exponents.find(formula.terms[i].name)->second;
      factors.push_back({"", formula.weigh(measures[i].prefixes[steps], exponent)});
    }
    return formula.combine_so_far(factors);
  };
  double before = reward_after(0);
  for (std::size_t step = 0; step < result.steps.size(); ++step) {
    const double after = reward_after(step + 1);
    result.steps[step].reward = after - std::exchange(before, after);
  }
}

// The last step takes the outcome and whatever else belongs to the whole trace.
void add_outcome(std::optional<double> outcome, const RewardSettings& settings, Result& result) {
  result.reward = result.process_reward;
  if (outcome) {
    result.reward = *outcome + settings.process_weight * std::clamp(result.reward, 0.0, 1.0);
    for (StepReward& step : result.steps) step.reward *= settings.process_weight;
  }
  if (result.steps.empty()) return;
  result.steps.back().reward = result.reward;
  for (std::size_t i = 0; i + 1 < result.steps.size(); ++i)
    result.steps.back().reward -= result.steps[i].reward;
}

}  // namespace

Result assess(const Rollout& rollout, const EmbeddedRollout& embedded, const RewardSettings& settings) {
  const ParsedText& trace = embedded.trace.text;
  const Geometry geometry = measure_geometry(embedded);
  BestAlignment best = best_alignment(trace, geometry, settings);
  const Derivation derivation =
      derivation_of(trace, embedded.problem.text, geometry.references, settings.trust);
  const std::vector<Relevance> relevance =
      relevance_of_steps(trace, embedded.problem.text, geometry, derivation, settings);

  Result result;
  result.alignment_score = best.alignment.score;
  result.alignment_coverage = best.alignment.coverage;
  const bool is_wrong = (rollout.outcome || rollout.group) && is_right(rollout) == false;
  if (!trace.steps.empty() && (is_wrong || !derivation.failed_checks.empty())) {
    result.likely_error = likely_error_step(trace, derivation, settings.likely_error);
  }
  Evidence& evidence = result.evidence;
  evidence.empty = trace.steps.empty();
  evidence.bytes = rollout.trace.size();
  evidence.has_reference = !geometry.references.empty();
  evidence.alignment_score = best.alignment.score;
  evidence.features = needed_features(geometry.diagrams, rollout, settings);

  const TermInput input{trace, embedded.problem.text, geometry, relevance, derivation, evidence, settings};
  const std::vector<double> credits = credits_of(input, rollout.outcome.value_or(0));
  for (std::size_t i = 0; i < trace.steps.size(); ++i)
    result.steps.push_back({trace.steps[i].start, trace.steps[i].end, 0, credits[i]});
  const std::vector<Measure> measures = measure_terms(input);
  for (std::size_t i = 0; i < measures.size(); ++i) {
    evidence.terms.push_back({std::string(formula_of(settings).terms[i].name), measures[i].value});
  }
  std::ranges::move(measure_extra_terms(rollout, settings), std::back_inserter(evidence.terms));
  result.terms = weigh(evidence.terms, settings);
  result.process_reward = process_reward(evidence, settings);
  reward_steps(measures, settings, result);
  add_outcome(rollout.outcome, settings, result);

  for (const std::string_view name : feature_names) {
    result.features.push_back({std::string(name), evidence.features[feature_index(name)].value_or(0)});
  }
  result.flags = {{"empty", evidence.empty},
                  {"unfinished", !trace.conclusion},
                  {"gold_free", !evidence.has_reference},
                  {"long_steps", trace.long_steps > 0},
                  {"subsampled", trace.cut || geometry.diagrams.subsampled}};
  if (rollout.wants_analysis) {
    result.baselines =
        baselines_of(embedded, geometry, trace.conclusion ? trace.conclusion->step : trace.steps.size());
    evidence.passages = passages_of(trace, derivation);
    for (std::size_t point = 0; point < trace.points.size(); ++point) {
      evidence.nearest_gold.push_back(nearest_topic(geometry, point));
    }
  }
  if (rollout.wants_details) {
    result.details = std::make_shared<Details>(describe(embedded, geometry, derivation, std::move(best)));
  }
  return result;
}

}  // namespace libreward
