/* Times the C ABI for the benchmark: bench_driver CONFIG_YAML DEVICE
 *
 * Reads pairs of batches from standard input. For each pair it makes a scorer, warms it with the first batch
 * and prints the seconds that the second takes. A batch is its number of rollouts, then for each the number
 * of solutions, the trace, the problem and the solutions. A number is a line; a text is its size, then its
 * bytes.
 */
#include <libreward/reward.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void require(int holds, const char* reason) {
  if (holds) return;
  fprintf(stderr, "bench_driver: %s\n", reason);
  exit(EXIT_FAILURE);
}

static void check(reward_status status) { require(status == REWARD_OK, reward_error_message()); }

static void* allocate(size_t count, size_t size) {
  void* memory = calloc(count + 1, size);
  require(memory != NULL, "out of memory");
  return memory;
}

/* 0 at the end of the input. */
static size_t read_number(void) {
  char line[32];
  return fgets(line, sizeof line, stdin) ? strtoul(line, NULL, 10) : 0;
}

static reward_text read_text(void) {
  const size_t size = read_number();
  char* data = allocate(size, 1);
  require(fread(data, 1, size, stdin) == size, "the input ends inside a text");
  return (reward_text){data, size};
}

static reward_rollout read_rollout(void) {
  reward_rollout rollout = {.struct_size = sizeof rollout, .solution_count = read_number()};
  rollout.trace = read_text();
  rollout.problem = read_text();
  reward_text* solutions = allocate(rollout.solution_count, sizeof *solutions);
  for (size_t i = 0; i < rollout.solution_count; ++i) solutions[i] = read_text();
  rollout.solutions = solutions;
  return rollout;
}

static void free_rollout(const reward_rollout* rollout) {
  for (size_t i = 0; i < rollout->solution_count; ++i) free((void*)rollout->solutions[i].data);
  free((void*)rollout->solutions);
  free((void*)rollout->problem.data);
  free((void*)rollout->trace.data);
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Reads `count` rollouts and returns the seconds taken to score them. */
static double time_batch(const reward_scorer* scorer, size_t count) {
  reward_rollout* rollouts = allocate(count, sizeof *rollouts);
  reward_result** results = (reward_result**)allocate(count, sizeof(reward_result*));
  for (size_t i = 0; i < count; ++i) rollouts[i] = read_rollout();
  const double started = now();
  check(reward_scorer_score_batch(scorer, rollouts, count, NULL, results));
  const double seconds = now() - started;
  for (size_t i = 0; i < count; ++i) {
    reward_result_destroy(results[i]);
    free_rollout(&rollouts[i]);
  }
  free((void*)results);
  free(rollouts);
  return seconds;
}

int main(int argc, char** argv) {
  require(argc == 3, "usage: bench_driver CONFIG_YAML DEVICE");
  reward_config* config = NULL;
  check(reward_config_parse((reward_text){argv[1], strlen(argv[1])}, &config));
  const reward_scorer_options options = {.struct_size = sizeof options, .device = argv[2]};
  for (size_t warm_up = read_number(); warm_up > 0; warm_up = read_number()) {
    reward_scorer* scorer = NULL;
    check(reward_scorer_create(config, &options, &scorer));
    time_batch(scorer, warm_up);
    const double seconds = time_batch(scorer, read_number());
    /* Before the answer, so that the teardown does not run beside the next contender. */
    reward_scorer_destroy(scorer);
    printf("%.9f\n", seconds);
    fflush(stdout);
  }
  reward_config_destroy(config);
  return EXIT_SUCCESS;
}
