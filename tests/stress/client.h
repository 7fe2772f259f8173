#pragma once

#include <libreward/reward.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// What the stress programs share: they reach the library through its C ABI alone.
namespace stress {

inline void require(bool holds, std::string_view what) {
  if (holds) return;
  std::cerr << "Broken: " << what << "\nThe last error was: " << reward_error_message() << '\n';
  std::abort();
}

inline void require_ok(reward_status status) { require(status == REWARD_OK, "a sound call succeeds"); }

inline reward_text text(std::string_view view) { return {view.data(), view.size()}; }

using Scorer = std::unique_ptr<reward_scorer, decltype(&reward_scorer_destroy)>;

inline Scorer make_scorer(const char* config_path, const char* cache_folder = nullptr) {
  reward_config* config = nullptr;
  require_ok(reward_config_load(config_path, &config));
  const reward_scorer_options options{sizeof options, "cpu", cache_folder};
  reward_scorer* scorer = nullptr;
  require_ok(reward_scorer_create(config, &options, &scorer));
  reward_config_destroy(config);
  return {scorer, reward_scorer_destroy};
}

// Rollouts of up to `most_steps` steps, each a function of its number. Neighbours share gold and some steps.
class Batch {
 public:
  Batch(std::size_t first, std::size_t count, std::size_t most_steps, bool as_group = false)
      : texts_(count), gold_(count), rollouts_(count) {
    for (std::size_t i = 0; i < count; ++i) {
      std::minstd_rand random(first + i + 1);
      random.discard(2);
      auto& [trace, solution] = texts_[i];
      const std::size_t problem = (first + i) / 8;
      solution = "Take " + std::to_string(problem % 500) + ". So \\boxed{7}.";
      for (std::size_t steps = random() % (most_steps + 1); steps > 0; --steps) {
        trace += std::to_string(random() % 8 == 0 ? 100 + (problem + steps) % 2000 : random() % 100) + ".\n";
      }
      if (random() % 2 == 0) trace += "Then 3 + " + std::to_string(3 + random() % 2) + " = 7.\n";
      if (random() % 2 == 0) trace += "So \\boxed{7}.";
      gold_[i] = text(solution);
      const auto outcome = static_cast<std::int64_t>(random() % 3) - 1;
      rollouts_[i] = {sizeof(reward_rollout),
                      text(trace),
                      text("Find it."),
                      &gold_[i],
                      1,
                      outcome,
                      text(as_group ? "all" : ""),
                      {},
                      {},
                      0};
    }
  }
  Batch(const Batch&) = delete;

  void reverse() { std::ranges::reverse(rollouts_); }

  reward_status score(const Scorer& scorer, const reward_call_options* options,
                      std::span<reward_result*> results) const {
    return reward_scorer_score_batch(scorer.get(), rollouts_.data(), rollouts_.size(), options,
                                     results.data());
  }

 private:
  std::vector<std::pair<std::string, std::string>> texts_;
  std::vector<reward_text> gold_;
  std::vector<reward_rollout> rollouts_;
};

// Destroys the result, and gives a hash of all the bits of its numbers.
inline std::size_t consume(reward_result* result) {
  std::vector<double> numbers = {result->reward, result->advantage, result->alignment_score,
                                 result->alignment_coverage};
  for (const auto values :
       {std::span(result->features, result->feature_count), std::span(result->terms, result->term_count),
        std::span(result->flags, result->flag_count)}) {
    for (const reward_value& value : values) numbers.push_back(value.value);
  }
  for (const reward_step& step : std::span(result->steps, result->step_count)) numbers.push_back(step.reward);
  if (const double* const advantages = result->step_advantages) {
    numbers.insert(numbers.end(), advantages, advantages + result->step_count);
  }
  reward_result_destroy(result);
  return std::hash<std::string_view>{}(
      {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(double)});
}

}  // namespace stress
