#include "evaluation/ties.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "calibration/error_fit.h"
#include "calibration/fitting.h"
#include "calibration/masking.h"
#include "calibration/pair_fit.h"
#include "evaluation/comparison.h"
#include "evaluation/edits.h"
#include "reward/clusters.h"
#include "reward/formula.h"

namespace libreward {
namespace {

using Json = nlohmann::ordered_json;

Rollout without_gold(Rollout rollout) {
  rollout.solutions.clear();
  return rollout;
}

// For each worse rollout, the better ones of its group that are about as long.
std::vector<Group> at_fixed_length(std::span<const Group> groups, std::span<const double> brevity,
                                   std::span<const LabelledRollout> rollouts) {
  const double tolerance = std::log(1.2);
  std::vector<Group> matched;
  for (const Group& group : groups) {
    for (const std::size_t worse : group.wrong) {
      Group alike{rollouts[worse].problem_key, {}, {worse}};
      std::ranges::copy_if(group.right, std::back_inserter(alike.right), [&](std::size_t better) {
        return std::abs(brevity[better] - brevity[worse]) <= tolerance;
      });
      if (alike.is_mixed()) matched.push_back(std::move(alike));
    }
  }
  return matched;
}

// The best sum of the two, with weights that were fitted without each rollout's problem.
std::vector<double> combined(Columns both, const Group& pooled, std::span<const LabelledRollout> rollouts) {
  // Centred, or each fold's weights would shift its scores against the others'.
  for (Column& column : both) {
    const auto [mean, deviation] = moments(take_rows(column, pooled.members()));
    for (double& value : column) value = (value - mean) / std::max(deviation, 1e-9);
  }
  std::vector<double> scores(rollouts.size());
  for (const Fold& fold : folds_by_problem(problem_keys(rollouts), calibration_folds)) {
    Group others = pooled;
    for (auto* side : {&others.right, &others.wrong}) {
      std::erase_if(*side, [&](std::size_t row) { return std::ranges::binary_search(fold.test, row); });
    }
    const std::vector<double> weights =
        fit_pairs(both, dealt_out(others, rollouts), {{{0, 1e-3}, {0, 1e-3}}});
    const double scale = std::hypot(weights[0], weights[1], 1e-9);
    for (const std::size_t row : fold.test)
      scores[row] = (weights[0] * both[0][row] + weights[1] * both[1][row]) / scale;
  }
  return scores;
}

}  // namespace

Rollout analysed(const LabelledRollout& labelled) {
  Rollout rollout = labelled.rollout;
  rollout.wants_analysis = true;
  return rollout;
}

Rollout analysed_masked(const LabelledRollout& labelled) {
  Rollout rollout = masked(labelled);
  rollout.wants_analysis = true;
  return rollout;
}

TieEvaluation::TieEvaluation(std::span<const LabelledRollout> rollouts, std::span<const Group> groups,
                             Treatment& plain, Treatment& masked_results, Batch& batch)
    : rollouts_(rollouts),
      groups_(groups),
      mixed_(mixed_only({groups.begin(), groups.end()})),
      mixed_with_gold_(with_gold(mixed_, rollouts)),
      soundness_(mixed_only({sound_and_flawed(rollouts)})),
      forks_(forks_of(rollouts)),
      plain_(plain),
      masked_(masked_results),
      told_wrong_(rollouts, batch),
      siblings_(rollouts, batch),
      masked_siblings_(rollouts, batch),
      halves_(rollouts, batch),
      as_trained_(rollouts, batch) {
  plain.add(soundness_, analysed);
  plain.add(forks_, analysed);
  masked_results.add(mixed_with_gold_, analysed_masked);
  for (std::size_t row = 0; row < rollouts.size(); ++row) {
    brevity_.push_back(-std::log(static_cast<double>(rollouts[row].rollout.trace.size() + 1)));
    if (!rollouts[row].first_error) continue;
    told_wrong_.add(row, [](const LabelledRollout& labelled) {
      Rollout rollout = analysed(labelled);
      rollout.outcome = 0;
      return rollout;
    });
  }
  for (const Group& group : groups) {
    const std::span one(&group, 1);
    if (group.members().size() > 1) as_trained_.add_as_siblings(one, &LabelledRollout::rollout);
    if (!group.is_mixed()) continue;
    siblings_.add_as_siblings(one, [](const LabelledRollout& each) { return without_gold(each.rollout); });
    masked_siblings_.add_as_siblings(one,
                                     [](const LabelledRollout& each) { return without_gold(masked(each)); });
    halves_.add_as_siblings(one, [](const LabelledRollout& each) {
      Rollout rollout = without_gold(each.rollout);
      rollout.trace = first_half(rollout.trace);
      return rollout;
    });
  }
}

std::vector<TieEvaluation::Contest> TieEvaluation::contests() const {
  std::vector<Contest> all;
  for (Contest contest : {Contest{"right answers, sound over flawed", "sound", soundness_, plain_},
                          Contest{"good over bad next step", "next_step", forks_, plain_},
                          Contest{"right over wrong, with gold, masked", "masked", mixed_with_gold_, masked_},
                          Contest{"right over wrong, siblings only", "siblings", mixed_, siblings_},
                          Contest{"  the same, masked", "masked_siblings", mixed_, masked_siblings_},
                          Contest{"  the same, from first halves", "halves", mixed_, halves_}}) {
    if (!contest.groups.empty()) all.push_back(std::move(contest));
  }
  return all;
}

// The baseline is the longest passage, as "shorter is better" is elsewhere.
Json TieEvaluation::first_errors() const {
  std::vector<double> found;
  std::vector<double> longest;
  std::vector<std::string> problems;
  for (std::size_t row = 0; row < rollouts_.size(); ++row) {
    const std::optional<Span>& error = rollouts_[row].first_error;
    const Result& result = told_wrong_[row];
    if (!error || !result.likely_error) continue;
    const StepReward& guess = result.steps[*result.likely_error];
    const auto size = [](const CuedPassage& passage) { return passage.span.end - passage.span.start; };
    found.push_back(points_at({guess.start, guess.end}, *error) ? 1 : 0);
    longest.push_back(points_at(std::ranges::max(result.evidence.passages, {}, size).span, *error) ? 1 : 0);
    problems.push_back(rollouts_[row].problem_key);
  }
  if (problems.empty()) return nullptr;
  return {{"name", "first error found exactly"},
          {"key", "first_error"},
          {"cases", problems.size()},
          {"reward", bootstrap_mean(found, problems)},
          {"length", bootstrap_mean(longest, problems)}};
}

Json TieEvaluation::rankings() const {
  Json rows = Json::array();
  for (const Contest& contest : contests()) {
    const auto add_row = [&](const std::string& name, const std::string& key,
                             std::span<const double> scores) {
      rows.push_back(
          {{"name", name},
           {"key", key},
           {"cases", contest.key == "sound" ? contest.groups[0].wrong.size() : contest.groups.size()},
           {"reward", estimate_auc(contest.groups, rollouts_, scores)},
           {"length", estimate_auc(contest.groups, rollouts_, brevity_)}});
    };
    const std::vector<double> scores = contest.treatment.scores();
    add_row(contest.name, contest.key, scores);
    if (contest.key != "sound") continue;
    add_row("  the same, together with length", "sound_with_length",
            combined({scores, brevity_}, contest.groups[0], rollouts_));
  }
  if (Json row = first_errors(); !row.is_null()) rows.push_back(std::move(row));
  return rows;
}

Json TieEvaluation::advantages() const {
  Json rows = Json::array();
  const auto add_row = [&](const char* name, const auto& is_of_kind) {
    std::vector<double> sizes;
    std::vector<double> process_sizes;
    std::vector<std::string> problems;
    for (const Group& group : groups_) {
      const std::vector<std::size_t> members = group.members();
      if (members.size() < 2 || !is_of_kind(group)) continue;
      Column process;
      for (const std::size_t row : members) process.push_back(as_trained_[row].process_reward);
      const double mean = moments(process).mean;
      for (const std::size_t row : members) {
        sizes.push_back(std::abs(as_trained_[row].advantage.value_or(0)));
        process_sizes.push_back(std::abs(as_trained_[row].process_reward - mean));
        problems.push_back(group.problem_key);
      }
    }
    if (sizes.empty()) return;
    const Estimate size = bootstrap_mean(sizes, problems);
    const bool has_mixed = !mixed_.empty();
    const double of_mixed = rows.empty() ? size.mean : rows[0]["size"]["mean"].get<double>();
    rows.push_back({{"name", name},
                    {"rollouts", sizes.size()},
                    {"size", size},
                    {"share_of_mixed", has_mixed ? Json(size.mean / of_mixed) : Json()},
                    {"process_size", moments(process_sizes).mean}});
  };
  add_row("mixed", [](const Group& group) { return group.is_mixed(); });
  add_row("all wrong", [](const Group& group) { return group.right.empty(); });
  add_row("all right", [](const Group& group) { return group.wrong.empty(); });
  return rows;
}

Json TieEvaluation::terms(const RewardSettings& settings) const {
  Json rows = Json::array();
  std::vector<Contest> matched;
  const Json blank = {{"name", nullptr}, {"sound", nullptr}, {"next_step", nullptr}, {"masked", nullptr}};
  for (Contest contest : contests()) {
    if (!blank.contains(contest.key)) continue;
    contest.groups = at_fixed_length(contest.groups, brevity_, rollouts_);
    if (!contest.groups.empty()) matched.push_back(std::move(contest));
  }
  if (matched.empty()) return rows;
  const auto add_row = [&](const std::string& name, const std::function<double(const Result&)>& score) {
    Json& row = rows.emplace_back(blank);
    row["name"] = name;
    for (const Contest& contest : matched)
      row[contest.key] = estimate_auc(contest.groups, rollouts_, contest.treatment.scores(score));
  };
  add_row("reward", &Result::process_reward);
  for (std::size_t i = 0; const TermDefinition& term : formula_of(settings).terms) {
    add_row(std::string(term.name), [i](const Result& result) { return result.evidence.terms[i].value; });
    ++i;
  }
  for (std::size_t i = 0; i < settings.clusters.size(); ++i) {
    add_row("cluster " + settings.clusters[i].name,
            [&](const Result& result) { return cluster_values(result.evidence.features, settings)[i]; });
  }
  return rows;
}

}  // namespace libreward
