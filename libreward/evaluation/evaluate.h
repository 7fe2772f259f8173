#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "calibration/batch.h"
#include "calibration/groups.h"

namespace libreward {

struct EvaluationOptions {
  Models models = Models::apart;
  std::size_t hack_sample = 100;  // How many rollouts the hack table edits.
  bool with_references = false;   // Sets a problem's own right rollouts beside its gold.
};

// Whether the scorer's reward helps on these rollouts, in the format of docs/calibration.md.
nlohmann::ordered_json evaluate(const Scorer& scorer, std::vector<LabelledRollout> rollouts,
                                const EvaluationOptions& options, const Monitor& monitor);

}  // namespace libreward
