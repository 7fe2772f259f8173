#include "evaluation/evaluate.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "calibration/masking.h"
#include "calibration/references.h"
#include "evaluation/comparison.h"
#include "evaluation/hack_table.h"
#include "evaluation/ties.h"
#include "evaluation/verdict.h"
#include "reward/formula.h"

namespace libreward {
namespace {

using Json = nlohmann::ordered_json;

// The rollouts under one change, as they are and masked.
struct BothWays {
  using Change = std::function<void(LabelledRollout&)>;

  BothWays(std::span<const LabelledRollout> rollouts, Batch& batch)
      : plain(rollouts, batch), hidden(rollouts, batch) {}

  void add(std::size_t row, const Change& change) {
    const auto changed = [change](LabelledRollout copy) {
      change(copy);
      return copy;
    };
    plain.add(row, [changed](const LabelledRollout& labelled) { return changed(labelled).rollout; });
    hidden.add(row, [changed](const LabelledRollout& labelled) { return masked(changed(labelled)); });
  }

  Contender contender(std::string name,
                      const std::function<double(const Result&)>& score = &Result::reward) const {
    return {std::move(name), plain.scores(score), hidden.scores(score)};
  }

  Treatment plain, hidden;
};

std::vector<Contender> ablations(const BothWays& usual, const Config& config) {
  std::vector<Contender> contenders = {usual.contender("reward")};
  for (const TermDefinition& left_out : formula_of(config).terms) {
    Config without = config;
    without.exponents[std::string(left_out.name)] = 0;
    contenders.push_back(usual.contender("without " + std::string(left_out.name), [&](const Result& result) {
      return process_reward(result.evidence, without);
    }));
  }
  return contenders;
}

std::vector<Contender> baselines(const BothWays& usual, std::span<const LabelledRollout> rollouts,
                                 std::span<const Group> groups, const std::vector<double>& lengths) {
  std::vector<double> brevity(lengths.size());
  std::ranges::transform(lengths, brevity.begin(), std::negate());
  std::vector<Contender> contenders = {{"longer is better", lengths, lengths},
                                       {"shorter is better", brevity, brevity}};
  for (const auto& [name, score] : {std::pair{"cosine to gold", &Baselines::cosine},
                                    {"unordered matching, trace steps", &Baselines::trace_steps_matched},
                                    {"unordered matching, gold steps", &Baselines::gold_steps_matched},
                                    {"final-answer step", &Baselines::answer_step}}) {
    contenders.push_back(
        usual.contender(name, [score](const Result& result) { return result.baselines.*score; }));
  }
  const auto all_rated = [&](const Group& group) {
    return std::ranges::all_of(group.members(),
                               [&](std::size_t member) { return rollouts[member].rm_score.has_value(); });
  };
  if (std::ranges::all_of(groups, all_rated)) {
    Contender& rated = contenders.emplace_back("rm_score");
    for (const LabelledRollout& labelled : rollouts) rated.plain.push_back(labelled.rm_score.value_or(0));
  }
  return contenders;
}

// Half of a group's right rollouts supply its references and leave it, so that none is scored against itself.
std::vector<Group> add_own_references(std::span<const LabelledRollout> rollouts,
                                      std::span<const Group> groups, BothWays& treatment) {
  std::vector<Group> rest;
  for (Group group : groups) {
    std::vector<std::string> candidates;
    for (std::size_t donors = group.right.size() / 2; donors > 0; --donors, group.right.pop_back()) {
      candidates.emplace_back(reference_text(rollouts[group.right.back()].rollout.trace));
    }
    const std::vector<std::string> references = choose_references(candidates, {}, usual_reference_count);
    // A sampler can write the same trace twice.
    std::erase_if(group.right, [&](std::size_t member) {
      return std::ranges::count(references, reference_text(rollouts[member].rollout.trace)) > 0;
    });
    if (references.empty() || !group.is_mixed()) continue;
    for (const std::size_t member : group.members()) {
      treatment.add(member,
                    [references](LabelledRollout& labelled) { labelled.rollout.solutions = references; });
    }
    rest.push_back(std::move(group));
  }
  return rest;
}

double random_pick(std::span<const Group> groups) {
  double sum = 0;
  for (const Group& group : groups)
    sum += static_cast<double>(group.right.size()) / static_cast<double>(group.members().size());
  return groups.empty() ? 0 : sum / static_cast<double>(groups.size());
}

}  // namespace

Json evaluate(const Scorer& scorer, std::vector<LabelledRollout> rollouts, const EvaluationOptions& options,
              const Monitor& monitor) {
  if (rollouts.empty()) throw Error(ErrorKind::argument, "there are no rollouts to evaluate");
  const std::vector<Group> all_groups = groups_of(rollouts, options.models);
  const std::vector<Group> groups = with_gold(mixed_only(all_groups), rollouts);
  const auto paper_settings = std::make_shared<const Config>(paper_config());

  Batch batch;
  BothWays usual(rollouts, batch);
  BothWays gold_free(rollouts, batch);
  BothWays paper(rollouts, batch);
  BothWays own(rollouts, batch);
  for (const Group& group : groups) {
    for (const std::size_t member : group.members()) {
      usual.add(member, [](LabelledRollout& labelled) { labelled.rollout.wants_analysis = true; });
      gold_free.add(member, [](LabelledRollout& labelled) { labelled.rollout.solutions.clear(); });
      paper.add(member, [&](LabelledRollout& labelled) { labelled.rollout.settings = paper_settings; });
    }
  }
  const std::vector<Group> with_own =
      options.with_references ? add_own_references(rollouts, groups, own) : std::vector<Group>();
  const HackTable hacks(rollouts, options.hack_sample, paper_settings, batch);
  const TieEvaluation ties(rollouts, all_groups, usual.plain, usual.hidden, batch);
  batch.run(scorer, monitor);

  std::vector<double> lengths;
  lengths.reserve(rollouts.size());
  for (const LabelledRollout& labelled : rollouts)
    lengths.push_back(static_cast<double>(labelled.rollout.trace.size()));
  std::vector<Contender> contenders = baselines(usual, rollouts, groups, lengths);
  contenders.insert(contenders.begin(),
                    {usual.contender("reward"), gold_free.contender("reward without gold"),
                     paper.contender("paper config")});
  Json evaluation = {
      {"version", 2},
      {"precision", scorer.info().precision},
      {"rollouts", rollouts.size()},
      {"without_gold", std::ranges::count_if(rollouts, std::not_fn(&LabelledRollout::has_gold))},
      {"unlabelled",
       std::ranges::count_if(rollouts, [](const LabelledRollout& labelled) { return !labelled.correct; })},
      {"ties", ties.rankings()},
      {"advantages", ties.advantages()},
      {"terms", ties.terms(scorer.config())},
      {"mixed_groups", groups.size()},
      {"random_pick", random_pick(groups)},
      {"ranking", compare(contenders, groups, lengths)},
      {"ablation", compare(ablations(usual, scorer.config()), groups, lengths)},
      {"reference_groups", with_own.size()},
      {"references",
       compare({{usual.contender("given gold"), own.contender("own references")}}, with_own, lengths)},
      {"hacks", hacks.hacks()},
      {"honest_edits", hacks.honest_edits()}};
  add_verdict(evaluation);
  return evaluation;
}

}  // namespace libreward
