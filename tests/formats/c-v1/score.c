/* Scores two rollouts through the C ABI.
 *
 *   example_score [CONFIG.yaml [DEVICE]]      ("" for the default config)
 */
#include <libreward/reward.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static reward_text text(const char* string) { return (reward_text){string, strlen(string)}; }

static void check(reward_status status) {
  if (status == REWARD_OK) return;
  fprintf(stderr, "error: %s\n", reward_error_message());
  exit(EXIT_FAILURE);
}

static void print_result(const char* trace, const reward_result* result) {
  printf("\nreward %.6f\n", result->reward);
  for (size_t i = 0; i < result->term_count; ++i) {
    printf("  %s = %.3f\n", result->terms[i].name, result->terms[i].value);
  }
  for (size_t i = 0; i < result->step_count; ++i) {
    const reward_step step = result->steps[i];
    printf("  %+.3f  %.*s\n", step.reward, (int)(step.end - step.start), trace + step.start);
  }
}

int main(int argc, char** argv) {
  reward_config* config = NULL;
  if (argc > 1 && argv[1][0] != '\0') check(reward_config_load(argv[1], &config));
  const reward_scorer_options options = {.struct_size = sizeof options,
                                         .device = argc > 2 ? argv[2] : "auto"};
  reward_scorer* scorer = NULL;
  check(reward_scorer_create(config, &options, &scorer));
  reward_config_destroy(config);
  printf("device %s, precision %s\n", reward_scorer_device(scorer), reward_scorer_precision(scorer));

  const reward_text solution =
      text("Factor 72 as 2^3 * 3^2. Add one to each exponent. Multiply: 4 * 3 = 12.");
  const char* traces[] = {
      "The prime factorization is 2^3 * 3^2. Each exponent plus one gives 4 and 3. Their product is 12.",
      "It is an even number. I like even numbers. Perhaps 36.",
  };
  enum { count = sizeof traces / sizeof *traces };
  reward_rollout rollouts[count];
  for (size_t i = 0; i < count; ++i) {
    rollouts[i] = (reward_rollout){.struct_size = sizeof(reward_rollout),
                                   .trace = text(traces[i]),
                                   .problem = text("How many positive divisors does 72 have?"),
                                   .solutions = &solution,
                                   .solution_count = 1};
  }

  reward_result* results[count];
  check(reward_scorer_score_batch(scorer, rollouts, count, NULL, results));
  for (size_t i = 0; i < count; ++i) {
    print_result(traces[i], results[i]);
    reward_result_destroy(results[i]);
  }
  reward_scorer_destroy(scorer);
  return EXIT_SUCCESS;
}
