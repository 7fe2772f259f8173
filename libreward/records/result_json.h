#pragma once

#include <string>

#include "records/score_records.h"

namespace libreward {

// One line of JSON, line feed included. Spans are in code points. Numbers keep all their bits, except for the
// table of similarities in `details`.
std::string result_json(const ScoredRecord& scored, bool with_step_rewards);

}  // namespace libreward
