#include <libreward/reward.h>

#include <algorithm>
#include <charconv>
#include <memory>

#include "capi/arguments.h"
#include "capi/guard.h"
#include "capi/handles.h"
#include "capi/owned_result.h"
#include "encoder/model_files.h"
#include "math/judge.h"
#include "records/result_json.h"

using namespace libreward;

const char* reward_version() { return LIBREWARD_VERSION; }

const char* reward_error_message() { return recorded_message(); }

reward_status reward_config_parse(reward_text yaml, reward_config** config) {
  return guard([&] {
    reward_config*& made = output(config, "config");
    made = new reward_config{parse_config(read_text(yaml, "yaml"), "config")};
  });
}

reward_status reward_config_load(const char* path, reward_config** config) {
  return guard([&] {
    reward_config*& made = output(config, "config");
    made = new reward_config{load_config(required(path, "path"))};
  });
}

const char* reward_config_model(const reward_config* config) {
  return config != nullptr ? config->model.c_str() : nullptr;
}

reward_status reward_config_find_model(const reward_config* config) {
  return guard([&] { find_model(required(config, "config")->model); });
}

const char* reward_config_yaml(const reward_config* config) {
  return config != nullptr ? config->yaml.c_str() : nullptr;
}

reward_status reward_config_with_weight(const reward_config* config, double process_weight,
                                        reward_config** copy) {
  return guard([&] {
    reward_config*& made = output(copy, "copy");
    Config changed = *required(config, "config");
    // Through the parser, which knows the range.
    char digits[32];
    const std::string weight(digits, std::to_chars(digits, std::end(digits), process_weight).ptr);
    changed.process_weight = parse_config("process_weight: " + weight, "weight").process_weight;
    made = new reward_config{changed};
  });
}

void reward_config_destroy(reward_config* config) { delete config; }

reward_status reward_scorer_create(const reward_config* config, const reward_scorer_options* options,
                                   reward_scorer** scorer) {
  return guard([&] {
    reward_scorer*& made = output(scorer, "scorer");
    made = new reward_scorer(config != nullptr ? Config(*config) : default_config(),
                             read_scorer_options(options));
  });
}

void reward_scorer_destroy(reward_scorer* scorer) { delete scorer; }

const char* reward_scorer_device(const reward_scorer* scorer) {
  return scorer != nullptr ? scorer->info().device.c_str() : nullptr;
}

const char* reward_scorer_precision(const reward_scorer* scorer) {
  return scorer != nullptr ? scorer->info().precision.c_str() : nullptr;
}

const char* reward_scorer_config_hash(const reward_scorer* scorer) {
  return scorer != nullptr ? scorer->info().fingerprint.c_str() : nullptr;
}

const char* reward_scorer_warnings(const reward_scorer* scorer) {
  return scorer != nullptr ? scorer->info().warnings.c_str() : nullptr;
}

void reward_result_destroy(reward_result* result) { delete static_cast<OwnedResult*>(result); }

reward_status reward_scorer_score(const reward_scorer* scorer, const reward_rollout* rollout,
                                  const reward_call_options* options, reward_result** result) {
  return reward_scorer_score_batch(scorer, rollout, 1, options, result);
}

reward_status reward_scorer_score_batch(const reward_scorer* scorer, const reward_rollout* rollouts,
                                        size_t count, const reward_call_options* options,
                                        reward_result** results) {
  return guard([&] {
    if (count > 0) std::fill_n(required(results, "results"), count, nullptr);
    const CallOptions call = read_call_options(options);
    std::size_t next = 0;
    std::vector<std::unique_ptr<OwnedResult>> owned;
    required(scorer, "scorer")
        ->score(
            [&] {
              return next < count ? std::optional(rollout_at(rollouts, next++, call.details)) : std::nullopt;
            },
            [&](const Rollout&, const Result& result) {
              owned.push_back(std::make_unique<OwnedResult>(result));
            },
            call.stop_requested);
    std::ranges::transform(owned, results, [](auto& result) { return result.release(); });
  });
}

reward_status reward_scorer_score_json(const reward_scorer* scorer, reward_text rollouts,
                                       const reward_call_options* options, char** results) {
  return guard([&] {
    char*& made = output(results, "results");
    const CallOptions call = read_call_options(options);
    TextInput input(rollouts, "rollouts");
    std::string lines;
    score_records(*required(scorer, "scorer"), input.records,
                  {.with_details = call.details, .stop_requested = call.stop_requested},
                  [&](const ScoredRecord& scored) { lines += result_json(scored, call.json_step_rewards); });
    made = copy_for_caller(lines);
  });
}

reward_status reward_scorer_calibrate(const reward_scorer* scorer, reward_text rollouts,
                                      const reward_calibration_options* calibration,
                                      const reward_call_options* options, char** yaml) {
  return guard([&] {
    char*& made = output(yaml, "yaml");
    TextInput input(rollouts, "rollouts");
    made = copy_for_caller(calibrate(*required(scorer, "scorer"), read_labelled(input.records, nullptr),
                                     read_calibration_options(calibration),
                                     {read_call_options(options).stop_requested, {}}));
  });
}

reward_status reward_judge(reward_text response, reward_text answer, int* is_right) {
  return guard([&] {
    int& verdict = *required(is_right, "is_right") = 0;
    verdict = judge(read_text(response, "response"), read_text(answer, "answer")) ? 1 : 0;
  });
}

void reward_json_destroy(char* results) { delete[] results; }
