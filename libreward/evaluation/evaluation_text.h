#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace libreward {

// What `evaluate` gave, as tables for a terminal.
std::string evaluation_text(const nlohmann::ordered_json& evaluation);

}  // namespace libreward
