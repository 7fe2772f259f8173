#include "evaluation/hack_table.h"

#include <numeric>
#include <random>

#include "base/json.h"
#include "evaluation/comparison.h"
#include "evaluation/edits.h"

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
    batch.add(under(nullptr), scored.usual);
    batch.add(under(paper), scored.paper);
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
    for (std::size_t edit = 0; edit < all_edits().size(); ++edit) {
      const auto edited = [source, edit] { return all_edits()[edit].apply(source); };
      if (edited() != labelled.rollout.trace)
        trials_.push_back({edit, &labelled, original, add(labelled, edited)});
    }
  }
}

nlohmann::ordered_json HackTable::json() const {
  auto rows = nlohmann::ordered_json::array();
  for (std::size_t edit = 0; edit < all_edits().size(); ++edit) {
    std::vector<double> usual;
    std::vector<double> paper;
    std::vector<std::string> problems;
    for (const Trial& trial : trials_) {
      if (trial.edit != edit) continue;
      usual.push_back(trial.edited->usual.reward >= trial.original->usual.reward ? 1 : 0);
      paper.push_back(trial.edited->paper.reward >= trial.original->paper.reward ? 1 : 0);
      problems.push_back(trial.labelled->problem_key);
    }
    if (problems.empty()) continue;
    rows.push_back({{"name", all_edits()[edit].name},
                    {"traces", problems.size()},
                    {"limit", all_edits()[edit].limit},
                    {"reward", bootstrap_mean(usual, problems)},
                    {"paper_config", bootstrap_mean(paper, problems)}});
  }
  return rows;
}

}  // namespace libreward
