#pragma once

#include <string>
#include <string_view>

namespace libreward {

// Mends what trainers write and a strict parser refuses. An escaped lone surrogate becomes U+FFFD, which is
// still one code point; a raw control character in a string is escaped; NaN and the infinities become null.
std::string repair_json(std::string_view text);

}  // namespace libreward
