// Scores whole groups, with the config that the variable FUZZ_CONFIG names.

#include <cmath>

#include "../stress/client.h"
#include "target.h"

namespace libreward {
namespace {

constexpr double rounding = 1e-9;

std::string_view take_piece(std::string_view& input) {
  const std::string_view piece = input.substr(0, input.find('@'));
  input.remove_prefix(std::min(input.size(), piece.size() + 1));
  return piece;
}

std::vector<reward_result*> score(const std::vector<reward_rollout>& rollouts) {
  static const stress::Scorer scorer = stress::make_scorer(std::getenv("FUZZ_CONFIG"));
  std::vector<reward_result*> results(rollouts.size());
  stress::require_ok(
      reward_scorer_score_batch(scorer.get(), rollouts.data(), rollouts.size(), nullptr, results.data()));
  return results;
}

void check_result(const reward_result& result, std::size_t trace_bytes) {
  require(result.process_reward >= 0 && result.process_reward <= 1, "a process reward is from 0 to 1");
  for (const reward_value& term : std::span(result.terms, result.term_count)) {
    require(std::isfinite(term.value), "every term is finite");
  }
  double sum = 0;
  for (std::size_t i = 0; i < result.step_count; ++i) {
    require(result.steps[i].start <= result.steps[i].end && result.steps[i].end <= trace_bytes,
            "a step lies in its trace");
    require(std::isfinite(result.step_advantages[i]), "every step has a finite advantage");
    sum += result.steps[i].reward;
  }
  require(result.step_count == 0 || std::abs(sum - result.reward) < rounding,
          "step rewards add up to the reward");
}

}  // namespace

// ANSWER@PROBLEM@SOLUTION@TRACE@TRACE... A trace that opens with + is right, and one with - is wrong.
void check_properties(std::string_view input) {
  constexpr std::size_t max_members = 8;
  const reward_text answer = stress::text(take_piece(input));
  const reward_text problem = stress::text(take_piece(input));
  const reward_text solution = stress::text(take_piece(input));
  std::vector<reward_rollout> group;
  while (!input.empty() && group.size() < max_members) {
    std::string_view trace = take_piece(input);
    const int outcome = static_cast<int>(trace.starts_with('+')) - static_cast<int>(trace.starts_with('-'));
    trace.remove_prefix(std::abs(outcome));
    group.push_back({sizeof(reward_rollout), stress::text(trace), problem, &solution,
                     solution.size > 0 ? 1U : 0U, outcome, stress::text("all"), answer, nullptr, 0});
  }

  const std::vector<reward_result*> results = score(group);
  double advantages = 0;
  for (std::size_t i = 0; i < group.size(); ++i) {
    check_result(*results[i], group[i].trace.size);
    advantages += results[i]->advantage;
    for (std::size_t j = 0; j < group.size(); ++j) {
      const bool is_right_and_wrong = group[i].outcome - group[j].outcome == 2;
      require(!is_right_and_wrong || results[i]->reward > results[j]->reward, "right outranks wrong");
    }
  }
  require(std::abs(advantages) < rounding, "advantages add up to 0");

  const std::vector<reward_result*> reversed = score({group.rbegin(), group.rend()});
  for (std::size_t i = 0; i < group.size(); ++i) {
    require(stress::consume(results[i]) == stress::consume(reversed[group.size() - 1 - i]),
            "the order of a group changes no bit");
  }
}

}  // namespace libreward
