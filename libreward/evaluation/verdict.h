#pragma once

#include <nlohmann/json_fwd.hpp>

namespace libreward {

// Adds `verdict`, in plain words, and `suggested_weight` to an evaluation that has all its figures.
void add_verdict(nlohmann::ordered_json& evaluation);

}  // namespace libreward
