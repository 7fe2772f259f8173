#include <libreward/reward.h>

#include <algorithm>
#include <memory>
#include <sstream>

#include "capi/arguments.h"
#include "capi/guard.h"
#include "capi/owned_result.h"
#include "records/result_json.h"

using namespace libreward;

// NOLINTBEGIN(readability-identifier-naming): the C header names these.
struct reward_config : Config {};

struct reward_scorer : Scorer {
  using Scorer::Scorer;
};
// NOLINTEND(readability-identifier-naming)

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
    std::stringbuf input(std::string(read_text(rollouts, "rollouts")), std::ios::in);
    RecordReader reader(input, "rollouts");
    std::string lines;
    score_records(
        *required(scorer, "scorer"), reader, nullptr, call.details,
        [&](const ScoredRecord& scored) { lines += result_json(scored, call.json_step_rewards); },
        call.stop_requested);
    made = new char[lines.size() + 1];
    std::copy_n(lines.c_str(), lines.size() + 1, made);
  });
}

void reward_json_destroy(char* results) { delete[] results; }
