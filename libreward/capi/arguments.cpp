#include "capi/arguments.h"

#include <algorithm>
#include <cstring>

namespace libreward {
namespace {

template <typename Struct>
void check_size(const Struct& given, const std::string& name) {
  if (given.struct_size == sizeof(Struct)) return;
  throw Error(ErrorKind::argument,
              name + ".struct_size is " + std::to_string(given.struct_size) + ", but libreward " +
                  reward_version() + " expects " + std::to_string(sizeof(Struct)) +
                  ": set it to the struct's sizeof, and use a library as new as the header");
}

// The struct has grown since the first release, so the array's stride is the caller's `struct_size`.
reward_rollout element_of(const reward_rollout* rollouts, std::size_t index, const std::string& name) {
  constexpr std::size_t first_size = offsetof(reward_rollout, group);
  reward_rollout given{};
  if (rollouts->struct_size == first_size) {
    std::memcpy(&given, reinterpret_cast<const char*>(rollouts) + index * first_size, first_size);
    if (given.struct_size == first_size) return given;
  } else {
    given = rollouts[index];
  }
  check_size(given, name);
  return given;
}

std::string read_bounded_text(reward_text text, const std::string& name) {
  if (text.size > max_text_bytes) {
    throw Error(ErrorKind::argument,
                name + " is longer than " + std::to_string(max_text_bytes >> 20) + " MiB");
  }
  return std::string(read_text(text, name));
}

std::shared_ptr<FieldMap> read_fields(const char* const* fields, std::size_t count) {
  std::vector<std::string> assignments;
  for (std::size_t i = 0; i < count; ++i) {
    // NOLINTNEXTLINE(performance-inefficient-vector-operation): the count is the caller's, and unchecked.
    assignments.emplace_back(required(required(fields, "fields")[i], "a field"));
  }
  return std::make_shared<FieldMap>(assignments, MapOrigin::keyword);
}

}  // namespace

char* copy_for_caller(const std::string& text) {
  char* copy = new char[text.size() + 1];
  std::copy_n(text.c_str(), text.size() + 1, copy);
  return copy;
}

std::string_view read_text(reward_text text, const std::string& name) {
  if (text.size == 0) return "";
  return {required(text.data, name + ".data"), text.size};
}

Rollout rollout_at(const reward_rollout* rollouts, std::size_t index, bool wants_details) {
  const std::string name = "rollouts[" + std::to_string(index) + "]";
  const reward_rollout given = element_of(required(rollouts, "rollouts"), index, name);

  Rollout rollout;
  rollout.wants_details = wants_details;
  rollout.trace = read_bounded_text(given.trace, name + ".trace");
  rollout.problem = read_bounded_text(given.problem, name + ".problem");
  const std::string solutions = name + ".solutions";
  for (std::size_t i = 0; i < given.solution_count; ++i) {
    rollout.solutions.push_back(read_bounded_text(required(given.solutions, solutions)[i], solutions));
  }
  if (given.outcome < REWARD_OUTCOME_WRONG || given.outcome > REWARD_OUTCOME_RIGHT) {
    throw Error(ErrorKind::argument,
                name + ".outcome must be -1, 0 or 1, not " + std::to_string(given.outcome));
  }
  if (given.outcome != REWARD_OUTCOME_UNKNOWN) rollout.outcome = given.outcome == REWARD_OUTCOME_RIGHT;
  if (given.group.size > 0) rollout.group = read_bounded_text(given.group, name + ".group");
  if (given.answer.size > 0) rollout.answer = read_bounded_text(given.answer, name + ".answer");
  for (std::size_t i = 0; i < given.extra_term_count; ++i) {
    const auto [term, value] = required(given.extra_terms, name + ".extra_terms")[i];
    rollout.extra_terms[required(term, "the name of an extra term")] = value;
  }
  return rollout;
}

ScorerOptions read_scorer_options(const reward_scorer_options* options) {
  ScorerOptions read;
  if (options == nullptr) return read;
  check_size(*options, "options");
  if (options->device != nullptr) read.device = options->device;
  if (options->cache_folder != nullptr) read.cache_folder = options->cache_folder;
  return read;
}

CalibrationOptions read_calibration_options(const reward_calibration_options* options) {
  if (options == nullptr) return {};
  check_size(*options, "calibration");
  return {.target = options->to_alignment != 0 ? CalibrationTarget::alignment : CalibrationTarget::correct,
          .models = options->across_models != 0 ? Models::together : Models::apart,
          .find_clusters = options->find_clusters != 0};
}

std::optional<GoldTable> read_gold_file(const reward_preparer_options* options) {
  check_size(*required(options, "options"), "options");
  if (options->gold_name == nullptr) return std::nullopt;
  TextInput input(options->gold, "options.gold", read_fields(options->fields, options->field_count),
                  options->gold_name);
  GoldTable table(input.records, options->gold_free != 0 ? Solutions::optional : Solutions::required);
  if (options->gold_free == 0 && table.has_only_empty_solutions()) {
    throw Error(ErrorKind::argument,
                "every solution in the gold file is empty; to go on, ask for gold-free scoring");
  }
  return table;
}

RecordOptions read_record_options(const reward_record_options* options) {
  if (options == nullptr) return {read_fields(nullptr, 0)};
  check_size(*options, "how");
  return {read_fields(options->fields, options->field_count), options->judge != 0,
          options->with_rollouts != 0};
}

CallOptions read_call_options(const reward_call_options* options) {
  CallOptions read;
  if (options == nullptr) return read;
  check_size(*options, "options");
  if (options->should_cancel != nullptr) {
    read.stop_requested = [options] { return options->should_cancel(options->user_data) != 0; };
  }
  read.json_step_rewards = options->json_step_rewards != 0;
  read.details = options->details != 0;
  return read;
}

}  // namespace libreward
