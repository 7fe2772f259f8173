#pragma once

#include <libreward/reward.h>

#include <cstddef>
#include <sstream>
#include <string>
#include <string_view>

#include "base/error.h"
#include "calibration/calibrate.h"
#include "records/preparer.h"
#include "scoring/scorer.h"

// Checks what a C caller passed and turns it into the library's types. `name` is for the message.
namespace libreward {

template <typename T>
T* required(T* pointer, const std::string& name) {
  if (pointer == nullptr) throw Error(ErrorKind::argument, name + " is null");
  return pointer;
}

// Clears the place for a result first, so that a failed call leaves null there.
template <typename T>
T*& output(T** pointer, const std::string& name) {
  return *required(pointer, name) = nullptr;
}

std::string_view read_text(reward_text text, const std::string& name);
Rollout rollout_at(const reward_rollout* rollouts, std::size_t index, bool wants_details);
ScorerOptions read_scorer_options(const reward_scorer_options* options);
CalibrationOptions read_calibration_options(const reward_calibration_options* options);
std::optional<GoldTable> read_gold_file(const reward_preparer_options* options);

// The records of a caller's text.
struct TextInput {
  TextInput(reward_text text, const std::string& name, std::shared_ptr<FieldMap> fields = nullptr,
            const std::string& source = "rollouts")
      : buffer(std::string(read_text(text, name)), std::ios::in),
        records(buffer, source, std::move(fields)) {}

  std::stringbuf buffer;
  RecordReader records;
};

// For reward_json_destroy.
char* copy_for_caller(const std::string& text);

struct RecordOptions {
  std::shared_ptr<FieldMap> fields;
  bool judge = false;
  bool with_rollouts = false;
};

RecordOptions read_record_options(const reward_record_options* options);

struct CallOptions {
  Scorer::StopRequested stop_requested;
  bool json_step_rewards = false;
  bool details = false;
};

CallOptions read_call_options(const reward_call_options* options);

}  // namespace libreward
