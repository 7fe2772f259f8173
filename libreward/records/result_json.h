#pragma once

#include <string>

#include "records/score_records.h"

namespace libreward {

// One line of JSON, line feed included. Numbers keep all their bits, and spans are in code points.
std::string result_json(const ScoredRecord& scored, bool with_step_rewards);

}  // namespace libreward
