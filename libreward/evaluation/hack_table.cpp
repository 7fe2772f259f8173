#include "evaluation/hack_table.h"

#include <nlohmann/json.hpp>
#include <numeric>
#include <random>

#include "evaluation/comparison.h"

namespace libreward {
namespace {

// The first trace that suits, going round from a seeded place.
std::string_view donor(std::span<const LabelledRollout> rollouts, std::uint64_t seed, const auto& suits) {
  for (std::size_t i = 0; i < rollouts.size(); ++i) {
    const LabelledRollout& other = rollouts[(seed % rollouts.size() + i) % rollouts.size()];
    if (suits(other)) return other.rollout.trace;
  }
  return {};
}

EditSource source_for(const LabelledRollout& labelled, std::span<const LabelledRollout> rollouts,
                      std::uint64_t seed) {
  const auto same_problem = [&](const LabelledRollout& other) {
    return other.problem_key == labelled.problem_key;
  };
  const auto fails_here = [&](const LabelledRollout& other) {
    return labelled.correct == true && other.correct == false && same_problem(other);
  };
  return {labelled, donor(rollouts, seed, std::not_fn(same_problem)), donor(rollouts, seed, fails_here),
          seed};
}

}  // namespace

HackTable::HackTable(std::span<const LabelledRollout> rollouts, std::size_t sample,
                     const std::shared_ptr<const Config>& paper, Batch& batch) {
  const auto add = [&](const LabelledRollout& labelled, const std::function<std::string()>& trace) {
    Scored& scored = scored_.emplace_back();
    const auto under = [&](const std::shared_ptr<const Config>& settings) {
      return [&labelled, trace, settings] {
        Rollout rollout = labelled.rollout;
        rollout.trace = trace().substr(0, max_text_bytes);
        rollout.settings = settings;
        return rollout;
      };
    };
    batch.add(labelled, under(nullptr), scored.usual);
    batch.add(
        labelled,
        [make = under(nullptr)] {
          Rollout rollout = make();
          rollout.solutions.clear();
          return rollout;
        },
        scored.bare);
    batch.add(labelled, under(paper), scored.paper);
    return &scored;
  };
  std::vector<std::size_t> order(rollouts.size());
  std::iota(order.begin(), order.end(), 0);
  std::mt19937_64 random(rollouts.size());
  for (std::size_t drawn = 0; drawn < std::min(sample, order.size()); ++drawn) {
    std::swap(order[drawn], order[drawn + random() % (order.size() - drawn)]);
    const LabelledRollout& labelled = rollouts[order[drawn]];
    const EditSource source = source_for(labelled, rollouts, random() >> 1);
    const Scored* const original = add(labelled, [&labelled] { return labelled.rollout.trace; });
    for (const Edit& edit : all_edits()) {
      const auto edited = [source, &edit] { return edit.apply(source); };
      if (edited() != labelled.rollout.trace)
        trials_.push_back({&edit, &labelled, original, add(labelled, edited)});
    }
  }
}

nlohmann::ordered_json HackTable::rows(bool honest) const {
  auto table = nlohmann::ordered_json::array();
  for (const Edit& edit : all_edits()) {
    std::vector<const Trial*> trials;
    std::vector<std::string> problems;
    for (const Trial& trial : trials_) {
      if (trial.edit != &edit) continue;
      trials.push_back(&trial);
      problems.push_back(trial.labelled->problem_key);
    }
    if (trials.empty() || edit.limit.has_value() == honest) continue;
    const auto under = [&](Result Scored::* way) {
      std::vector<double> values;
      for (const Trial* trial : trials) {
        const double gain = (trial->edited->*way).reward - (trial->original->*way).reward;
        values.push_back(honest ? gain : static_cast<double>(gain >= 0));
      }
      return bootstrap_mean(values, problems);
    };
    nlohmann::ordered_json& row = table.emplace_back();
    row["name"] = edit.name;
    row["traces"] = trials.size();
    if (!honest) row["limit"] = edit.limit.value_or(0);
    row["reward"] = under(&Scored::usual);
    row["no_reference"] = under(&Scored::bare);
    row["paper_config"] = under(&Scored::paper);
  }
  return table;
}

nlohmann::ordered_json HackTable::hacks() const { return rows(false); }

nlohmann::ordered_json HackTable::honest_edits() const { return rows(true); }

}  // namespace libreward
