#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace libreward {

// What a file that starts so is, and what to do about it. Nothing if it may be JSON gone wrong.
std::optional<std::string> describe_other_format(std::string_view first_line);

}  // namespace libreward
