/* libreward: a process reward for reasoning traces.
 *
 * A function that can fail returns a status and leaves its reason in reward_error_message(). After a failure
 * there is nothing to free and every handle is still usable. The library never prints, exits or uses the
 * network, and keeps no pointer that the caller gave it beyond the call.
 *
 * A struct that may grow starts with `struct_size`. Zero the struct, then set that member to its sizeof.
 */
#ifndef LIBREWARD_REWARD_H
#define LIBREWARD_REWARD_H

#include <stddef.h>
#include <stdint.h>

/* The number in the soname. It changes only when a program built against an older header would break. */
#define REWARD_ABI_VERSION 1

#define REWARD_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Versions and errors ---- */

typedef enum reward_status {
  REWARD_OK = 0,
  REWARD_ERROR_ARGUMENT = 1,      /* A null pointer, a wrong struct size, a malformed or oversized rollout. */
  REWARD_ERROR_CONFIG = 2,        /* An unknown key or a bad value. */
  REWARD_ERROR_MODEL = 3,         /* The model is missing or damaged. */
  REWARD_ERROR_DEVICE = 4,        /* The device is absent or failed. */
  REWARD_ERROR_IO = 5,            /* A file could not be read or written. */
  REWARD_ERROR_OUT_OF_MEMORY = 6, /* On the host or the GPU. */
  REWARD_ERROR_FORKED = 7,        /* The scorer belongs to the process that this one was forked from. */
  REWARD_ERROR_CANCELLED = 8,     /* The caller's `should_cancel` asked for it. */
  REWARD_ERROR_INTERNAL = 9       /* A bug in the library. */
} reward_status;

/* The release, such as "0.1.0". The string is static. */
REWARD_API const char* reward_version(void);

/* Why the calling thread's latest failed call failed; empty if none has. Valid until its next failure. */
REWARD_API const char* reward_error_message(void);

/* `size` bytes, with no terminator needed. `data` may be null when `size` is 0. */
typedef struct reward_text {
  const char* data;
  size_t size;
} reward_text;

/* ---- Configs ---- */

/* The settings that define a reward. Constant once made, so threads may share one. */
typedef struct reward_config reward_config;

/* Reads YAML text. Keys left out keep their default, so empty text gives the default config. The caller owns
 * `*config`. Fails with REWARD_ERROR_CONFIG. */
REWARD_API reward_status reward_config_parse(reward_text yaml, reward_config** config);

/* As reward_config_parse, from a file. A `path` that is no file may name a built-in config: "default",
 * "fast" or "paper". */
REWARD_API reward_status reward_config_load(const char* path, reward_config** config);

/* The config's `model`: a hub name or a path. Lives as long as `config`; null if that is null. */
REWARD_API const char* reward_config_model(const reward_config* config);

/* Looks for the model's files, without loading them. Fails with REWARD_ERROR_MODEL. */
REWARD_API reward_status reward_config_find_model(const reward_config* config);

/* All the settings that affect rewards, as YAML in one fixed form. Lives as long as `config`; null if that is
 * null. */
REWARD_API const char* reward_config_yaml(const reward_config* config);

/* A copy of `config` with another `process_weight`. The caller owns `*copy`. Fails with REWARD_ERROR_CONFIG.
 */
REWARD_API reward_status reward_config_with_weight(const reward_config* config, double process_weight,
                                                   reward_config** copy);

/* Accepts null. */
REWARD_API void reward_config_destroy(reward_config* config);

/* ---- Scorers ---- */

/* A loaded model with its threads and caches. Any number of threads may score with one at once. In a forked
 * child, scoring fails with REWARD_ERROR_FORKED and destroying is safe. */
typedef struct reward_scorer reward_scorer;

typedef struct reward_scorer_options {
  size_t struct_size;
  const char* device;       /* "auto" (also if null), "cpu", "cuda" or "cuda:N". */
  const char* cache_folder; /* Where to keep step vectors between runs; null for nowhere. */
} reward_scorer_options;

/* Loads the model. Null for `config` or `options` means the defaults, and `config` may be destroyed
 * afterwards. The caller owns `*scorer`. Fails with REWARD_ERROR_MODEL, _DEVICE, _CONFIG or _IO. */
REWARD_API reward_status reward_scorer_create(const reward_config* config,
                                              const reward_scorer_options* options, reward_scorer** scorer);

/* Accepts null. No other call on `scorer` may be running. Its results stay valid. */
REWARD_API void reward_scorer_destroy(reward_scorer* scorer);

/* What the scorer settled on. The strings live as long as `scorer`; null if that is null. */
REWARD_API const char* reward_scorer_device(const reward_scorer* scorer); /* "cpu" or "cuda:N" */
REWARD_API const char* reward_scorer_precision(const reward_scorer* scorer);
/* Names the reward. It changes with the settings, the model's files, the precision and the library's code. */
REWARD_API const char* reward_scorer_config_hash(const reward_scorer* scorer);
/* Lines to show the user, such as that the encoder is not the calibrated one. Usually empty. */
REWARD_API const char* reward_scorer_warnings(const reward_scorer* scorer);

/* ---- Rollouts and results ---- */

enum { REWARD_OUTCOME_WRONG = -1, REWARD_OUTCOME_UNKNOWN = 0, REWARD_OUTCOME_RIGHT = 1 };

typedef struct reward_value {
  const char* name;
  double value;
} reward_value;

/* Texts are UTF-8: up to 16 MiB for the trace, and 4 MiB for the problem and solutions together. Bytes that
 * are not valid UTF-8 are no error. */
typedef struct reward_rollout {
  size_t struct_size;
  reward_text trace;
  reward_text problem;          /* Empty if unknown. */
  const reward_text* solutions; /* Gold texts; may be null when there are none. */
  size_t solution_count;
  int64_t outcome; /* The verdict of the caller's own verifier: a REWARD_OUTCOME_ value. */
  /* Rollouts of one call that share a `group` are siblings, and the right ones are references for the others.
   * Empty for none. */
  reward_text group;
  /* The gold answer. Where `outcome` is unknown it tells which siblings are right; it is never paid for. */
  reward_text answer;
  const reward_value* extra_terms; /* The caller's own scores, from 0 up; NaN for "no opinion". */
  size_t extra_term_count;
} reward_rollout;

/* Bytes [start, end) of the trace, and their share of the reward. */
typedef struct reward_step {
  size_t start;
  size_t end;
  double reward;
} reward_step;

/* An interval of a persistence diagram. H0 ends with one whose `death` is infinite. */
typedef struct reward_bar {
  double birth;
  double death;
} reward_bar;

/* A step of the trace and the step of the best gold solution that it is aligned with, both counted from 0. */
typedef struct reward_pair {
  size_t step;
  size_t gold_step;
  double similarity;
} reward_pair;

/* What the paper studies and the reward does not need. */
typedef struct reward_details {
  size_t struct_size;
  const reward_value* topology; /* The 28 features of the paper's Table 2. */
  size_t topology_count;
  const reward_value* graph; /* Its six graph features. */
  size_t graph_count;
  const reward_bar* h0;
  size_t h0_count;
  const reward_bar* h1;
  size_t h1_count;
  const reward_pair* pairs;
  size_t pair_count;
} reward_details;

/* Made by the library, which sets `struct_size`; all that it points to lives as long as it does. Every number
 * is finite. Under one config, rollouts with the same `extra_terms` get the same names in the same order. */
typedef struct reward_result {
  size_t struct_size;
  double reward;
  double alignment_score;
  double alignment_coverage;
  const reward_value* features; /* Of the persistence diagrams. */
  size_t feature_count;
  const reward_value* terms; /* What the reward was computed from. */
  size_t term_count;
  const reward_value* flags; /* 1 if raised, else 0. */
  size_t flag_count;
  const reward_step* steps;
  size_t step_count;
  const reward_details* details; /* Null unless the call asked for them. */
  double process_reward;         /* The reward before any outcome is mixed in. */
  double advantage;              /* The reward less the mean of its group; 0 without a group. */
  /* For each step, the whole advantage for its tokens, outcome included. Null without a group or steps. */
  const double* step_advantages;
  /* The one of `steps` most likely to be the first wrong one, if the rollout is wrong or a check failed. */
  const reward_step* likely_error;
} reward_result;

/* Accepts null. */
REWARD_API void reward_result_destroy(reward_result* result);

/* ---- Scoring ---- */

typedef struct reward_call_options {
  size_t struct_size;
  /* If not null, polled on the calling thread about ten times a second. Nonzero cancels the call. */
  int (*should_cancel)(void* user_data);
  void* user_data;
  /* Nonzero adds `step_rewards` to JSON results. A reward_result always has its steps. */
  int64_t json_step_rewards;
  /* Nonzero adds `details` to each result. */
  int64_t details;
} reward_call_options;

/* The three calls below block until done, and accept null for `options`. They fail with
 * REWARD_ERROR_ARGUMENT, _CANCELLED, _FORKED, _OUT_OF_MEMORY, _DEVICE or _IO. */

/* The caller owns `*result`. */
REWARD_API reward_status reward_scorer_score(const reward_scorer* scorer, const reward_rollout* rollout,
                                             const reward_call_options* options, reward_result** result);

/* Fills `results[0]` to `results[count - 1]`, each of which the caller owns. Faster than `count` single
 * calls, with the same results unless rollouts share a `group`. */
REWARD_API reward_status reward_scorer_score_batch(const reward_scorer* scorer,
                                                   const reward_rollout* rollouts, size_t count,
                                                   const reward_call_options* options,
                                                   reward_result** results);

/* Takes rollouts as `reward score` reads them and gives one line of JSON for each, with spans in code points.
 * The caller owns `*results`, which ends in a NUL. */
REWARD_API reward_status reward_scorer_score_json(const reward_scorer* scorer, reward_text rollouts,
                                                  const reward_call_options* options, char** results);

/* ---- Calibrating ---- */

typedef struct reward_calibration_options {
  size_t struct_size;
  int64_t to_alignment;  /* Nonzero fits to the alignment score alone, which needs no labels. */
  int64_t across_models; /* Nonzero compares a problem's rollouts whichever `model` wrote them. */
  int64_t find_clusters; /* Nonzero clusters all 28 features anew. */
} reward_calibration_options;

/* Does what `reward calibrate` does, to JSON rollouts that carry their gold. Accepts null for either options.
 * The caller owns `*yaml`, which ends in a NUL and suits reward_config_parse. Fails as scoring does, and with
 * REWARD_ERROR_ARGUMENT if there is too little data. */
REWARD_API reward_status reward_scorer_calibrate(const reward_scorer* scorer, reward_text rollouts,
                                                 const reward_calibration_options* calibration,
                                                 const reward_call_options* options, char** yaml);

/* Frees JSON or YAML that the library gave. Accepts null. */
REWARD_API void reward_json_destroy(char* results);

/* ---- Judging ---- */

/* Sets `*is_right` to 1 if the final answer of `response` means the same as the gold `answer`, and else to 0.
 * The gold may be a whole solution. Needs no model, takes any bytes, and may be called from any thread. Fails
 * with REWARD_ERROR_ARGUMENT for a null pointer, or with _OUT_OF_MEMORY. */
REWARD_API reward_status reward_judge(reward_text response, reward_text answer, int* is_right);

/* ---- From what a trainer has to a rollout ---- */

/* Holds a gold file and needs no model. Constant once made, so threads may share one. */
typedef struct reward_preparer reward_preparer;

typedef struct reward_preparer_options {
  size_t struct_size;
  const char* gold_name;     /* Names the gold file in messages; null if there is none. */
  reward_text gold;          /* Its contents. */
  const char* const* fields; /* Where it keeps its fields, each as "solutions=solution". */
  size_t field_count;
  int64_t gold_free; /* Nonzero goes without solutions that stand under a name that `fields` lacks. */
} reward_preparer_options;

/* The caller owns `*preparer`. Fails with REWARD_ERROR_ARGUMENT. */
REWARD_API reward_status reward_preparer_create(const reward_preparer_options* options,
                                                reward_preparer** preparer);

/* Accepts null. */
REWARD_API void reward_preparer_destroy(reward_preparer* preparer);

/* How to read a trainer's records. Null means all zero. */
typedef struct reward_record_options {
  size_t struct_size;
  const char* const* fields; /* Where the records, or their `dataset_row`, keep our fields: "id=index". */
  size_t field_count;
  /* Nonzero gives a record without an `outcome` that of the built-in judge, and fails if there is no answer
   * that it can judge. The `outcome` "abstain" is never replaced. */
  int64_t judge;
  int64_t with_rollouts; /* Nonzero makes reward_preparer_score_json add each `rollout`. */
} reward_record_options;

/* Scores JSON records as reward_scorer_score_json does, after joining each to its gold; one that the gold
 * lacks is scored without it. Gives a line for each: {"result": ..., "outcome": ..., "rollout": ...}. The
 * caller owns `*lines`. Fails as scoring does. */
REWARD_API reward_status reward_preparer_score_json(const reward_preparer* preparer,
                                                    const reward_scorer* scorer, reward_text records,
                                                    const reward_record_options* how,
                                                    const reward_call_options* options, char** lines);

/* Gives each record's rollout alone, as a line fit for reward_scorer_score_json: the bare trace, its gold,
 * and `correct` where that can be judged. The caller owns `*rollouts`. Fails with REWARD_ERROR_ARGUMENT. */
REWARD_API reward_status reward_preparer_read_json(const reward_preparer* preparer, reward_text records,
                                                   const reward_record_options* how, char** rollouts);

/* reward_preparer_read_json with no option but `judge`. */
REWARD_API reward_status reward_preparer_prepare_json(const reward_preparer* preparer, reward_text records,
                                                      int judge, char** rollouts);

/* For start-up: takes records of the training set, which need no trace, and fails with REWARD_ERROR_ARGUMENT
 * if they show a mistake in the set-up, such as a field that none has or a gold file that none joins. */
REWARD_API reward_status reward_preparer_check_json(const reward_preparer* preparer, reward_text records,
                                                    const reward_record_options* how);

/* Reads any JSON records as the commands do, for a caller that needs no rollout. `name` is for messages.
 * Gives a line for each: its `line` in the input, its `text` as it was written, and `fields`, which holds its
 * id, problem, prompt, solutions, answer and group, read through `how->fields`. The caller owns `*lines`.
 * Fails with REWARD_ERROR_ARGUMENT, also if no record has the source of a field. */
REWARD_API reward_status reward_records_read_json(const char* name, reward_text records,
                                                  const reward_record_options* how, char** lines);

#ifdef __cplusplus
}
#endif

#endif
