#include "calibration/hack_table.h"

#include <numeric>
#include <random>

#include "calibration/comparison.h"
#include "calibration/edits.h"
#include "json.h"

namespace libreward {
namespace {

// The first trace that suits, going round from a seeded place.
std::string_view donor(std::span<const Attempt> attempts, std::uint64_t seed, const auto& suits) {
  for (std::size_t i = 0; i < attempts.size(); ++i) {
    const Attempt& other = attempts[(seed % attempts.size() + i) % attempts.size()];
    if (suits(other)) return other.rollout.trace;
  }
  return {};
}

EditSource source_for(const Attempt& attempt, std::span<const Attempt> attempts, std::uint64_t seed) {
  const auto same_problem = [&](const Attempt& other) { return other.problem_key == attempt.problem_key; };
  const auto fails_here = [&](const Attempt& other) {
    return attempt.correct == true && other.correct == false && same_problem(other);
  };
  return {attempt, donor(attempts, seed, std::not_fn(same_problem)), donor(attempts, seed, fails_here), seed};
}

}  // namespace

HackTable::HackTable(std::span<const Attempt> attempts, std::size_t sample,
                     const std::shared_ptr<const Config>& paper, Batch& batch) {
  const auto add = [&](const Attempt& attempt, const std::function<std::string()>& trace) {
    Scored& scored = scored_.emplace_back();
    const auto under = [&](const std::shared_ptr<const Config>& settings) {
      return [&attempt, trace, settings] {
        Rollout rollout = attempt.rollout;
        rollout.trace = trace().substr(0, max_text_bytes);
        rollout.settings = settings;
        return rollout;
      };
    };
    batch.add(under(nullptr), scored.usual);
    batch.add(under(paper), scored.paper);
    return &scored;
  };
  std::vector<std::size_t> order(attempts.size());
  std::iota(order.begin(), order.end(), 0);
  std::mt19937_64 random(attempts.size());
  for (std::size_t drawn = 0; drawn < std::min(sample, order.size()); ++drawn) {
    std::swap(order[drawn], order[drawn + random() % (order.size() - drawn)]);
    const Attempt& attempt = attempts[order[drawn]];
    const EditSource source = source_for(attempt, attempts, random() >> 1);
    const Scored* const original = add(attempt, [&attempt] { return attempt.rollout.trace; });
    for (std::size_t edit = 0; edit < all_edits().size(); ++edit) {
      const auto edited = [source, edit] { return all_edits()[edit].apply(source); };
      if (edited() != attempt.rollout.trace)
        trials_.push_back({edit, &attempt, original, add(attempt, edited)});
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
      problems.push_back(trial.attempt->problem_key);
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
