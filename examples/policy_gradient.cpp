// A policy gradient in LibTorch, rewarded through the C ABI. The policy writes four sentences, each chosen
// from a list. Its rollouts form a group, and each choice is trained on the advantage of its own step.
//
//   example_policy_gradient [STEPS]
#include <ATen/Context.h>
#include <ATen/ops/log_softmax.h>
#include <ATen/ops/multinomial.h>
#include <ATen/ops/zeros.h>
#include <libreward/reward.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <memory>
#include <string>
#include <string_view>

namespace {

constexpr std::string_view problem = "How many positive divisors does 72 have?";
constexpr std::string_view solution =
    "The prime factorization is 72 = 2^3 * 3^2. Add one to each exponent: 3 + 1 = 4 and 2 + 1 = 3. "
    "Multiply the results: 4 * 3 = 12.";
constexpr std::string_view right_ending = "The answer is 12.\n";
constexpr std::array<std::string_view, 8> sentences = {
    "The weather is fine today.",
    "The answer is 12.",
    "The answer is 14.",
    "Multiplying them gives 4 * 3 = 12.",
    "Let me read the question again.",
    "Raising each exponent by one gives 3 + 1 = 4 and 2 + 1 = 3.",
    "Multiplying them gives 4 * 3 = 14.",
    "It factors into primes as 72 = 2^3 * 3^2."};
constexpr std::int64_t trace_length = 4;
constexpr std::int64_t group_size = 32;
constexpr double learning_rate = 1.5;

reward_text text(std::string_view view) { return {view.data(), view.size()}; }

void check(reward_status status) {
  if (status != REWARD_OK) throw std::runtime_error(reward_error_message());
}

std::string trace_of(const at::Tensor& choices) {
  std::string trace;
  for (std::int64_t place = 0; place < trace_length; ++place) {
    trace.append(sentences.at(choices[place].item<std::int64_t>())).append("\n");
  }
  return trace;
}

struct Feedback {
  at::Tensor advantages;  // One for each choice.
  double mean_reward = 0;
};

// `choices` has a row for each sentence and a column for each rollout.
Feedback feedback_on(const reward_scorer* scorer, const at::Tensor& choices) {
  const reward_text gold = text(solution);
  std::array<std::string, group_size> traces;
  std::array<reward_rollout, group_size> rollouts{};
  for (std::int64_t i = 0; i < group_size; ++i) {
    traces[i] = trace_of(choices.select(1, i));
    rollouts[i].struct_size = sizeof(reward_rollout);
    rollouts[i].trace = text(traces[i]);
    rollouts[i].problem = text(problem);
    rollouts[i].solutions = &gold;
    rollouts[i].solution_count = 1;
    rollouts[i].outcome = traces[i].ends_with(right_ending) ? REWARD_OUTCOME_RIGHT : REWARD_OUTCOME_WRONG;
    rollouts[i].group = text("divisors");  // The right rollouts are references too, beside the solution.
  }
  std::array<reward_result*, group_size> results{};
  check(reward_scorer_score_batch(scorer, rollouts.data(), group_size, nullptr, results.data()));

  Feedback feedback{at::zeros({trace_length, group_size}, at::kDouble)};
  auto advantages = feedback.advantages.accessor<double, 2>();
  for (std::int64_t i = 0; i < group_size; ++i) {
    for (std::size_t step = 0; step < results[i]->step_count; ++step) {
      const auto line = std::ranges::count(traces[i].substr(0, results[i]->steps[step].start), '\n');
      advantages[line][i] = results[i]->step_advantages[step];
    }
    feedback.mean_reward += results[i]->reward / group_size;
    reward_result_destroy(results[i]);
  }
  return feedback;
}

void train(const reward_scorer* scorer, int steps) {
  at::Tensor logits = at::zeros({trace_length, std::ssize(sentences)}, at::kDouble).requires_grad_();
  for (int step = 0; step < steps; ++step) {
    const at::Tensor log_probabilities = at::log_softmax(logits, 1);
    const at::Tensor choices = at::multinomial(log_probabilities.detach().exp(), group_size, true);
    const Feedback feedback = feedback_on(scorer, choices);
    log_probabilities.gather(1, choices).mul(feedback.advantages).sum(0).mean().backward();
    logits = logits.add(logits.grad(), learning_rate).detach().requires_grad_();
    std::cout << "step " << step << " reward " << feedback.mean_reward << '\n';
  }
  std::cout << '\n' << trace_of(logits.argmax(1));
}

}  // namespace

int main(int argc, char** argv) try {
  at::manual_seed(0);
  reward_scorer* made = nullptr;
  check(reward_scorer_create(nullptr, nullptr, &made));
  const std::unique_ptr<reward_scorer, decltype(&reward_scorer_destroy)> scorer(made, reward_scorer_destroy);
  train(scorer.get(), argc > 1 ? std::stoi(argv[1]) : 80);
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
