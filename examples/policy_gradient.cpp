// REINFORCE in LibTorch, rewarded through the C ABI. The policy writes three sentences, each chosen from a
// list, and learns which to choose and in what order.
//
//   example_policy_gradient [STEPS]
#include <ATen/ops/log_softmax.h>
#include <ATen/ops/multinomial.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>
#include <libreward/reward.h>

#include <array>
#include <iostream>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace {

constexpr std::string_view problem = "How many positive divisors does 72 have?";
constexpr std::string_view solution =
    "The prime factorization is 2^3 * 3^2. Add one to each exponent. Multiply the results: 4 * 3 = 12.";
constexpr std::array<std::string_view, 6> sentences = {"The weather is fine today.",
                                                       "Multiplying them gives 4 * 3 = 12.",
                                                       "Let me read the question again.",
                                                       "Now raise each exponent by one.",
                                                       "I like even numbers.",
                                                       "It factors into primes as 2^3 * 3^2."};
constexpr std::int64_t trace_length = 3;
constexpr std::int64_t group_size = 32;
constexpr double learning_rate = 10;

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

// `choices` has a column for each rollout.
at::Tensor rewards_of(const reward_scorer* scorer, const at::Tensor& choices) {
  const reward_text gold = text(solution);
  std::array<std::string, group_size> traces;
  std::array<reward_rollout, group_size> rollouts{};
  for (std::int64_t i = 0; i < group_size; ++i) {
    traces[i] = trace_of(choices.select(1, i));
    rollouts[i] = {sizeof(reward_rollout), text(traces[i]), text(problem), &gold, 1, REWARD_OUTCOME_UNKNOWN};
  }
  std::array<reward_result*, group_size> results{};
  check(reward_scorer_score_batch(scorer, rollouts.data(), group_size, nullptr, results.data()));
  std::vector<double> rewards;
  for (reward_result* result : results) {
    rewards.push_back(result->reward);
    reward_result_destroy(result);
  }
  return at::tensor(rewards, at::kDouble);
}

void train(const reward_scorer* scorer, int steps) {
  at::Tensor logits = at::zeros({trace_length, std::ssize(sentences)}, at::kDouble).requires_grad_();
  for (int step = 0; step < steps; ++step) {
    const at::Tensor log_probabilities = at::log_softmax(logits, 1);
    const at::Tensor choices = at::multinomial(log_probabilities.detach().exp(), group_size, true);
    const at::Tensor rewards = rewards_of(scorer, choices);
    log_probabilities.gather(1, choices).sum(0).mul(rewards.sub(rewards.mean())).mean().backward();
    logits = logits.add(logits.grad(), learning_rate).detach().requires_grad_();
    std::cout << "step " << step << " reward " << rewards.mean().item<double>() << '\n';
  }
  std::cout << '\n' << trace_of(logits.argmax(1));
}

}  // namespace

int main(int argc, char** argv) try {
  reward_scorer* made = nullptr;
  check(reward_scorer_create(nullptr, nullptr, &made));
  const std::unique_ptr<reward_scorer, decltype(&reward_scorer_destroy)> scorer(made, reward_scorer_destroy);
  train(scorer.get(), argc > 1 ? std::stoi(argv[1]) : 60);
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
