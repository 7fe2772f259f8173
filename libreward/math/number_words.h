#pragma once

#include <string_view>

#include "math/token.h"

namespace libreward::math {

// Makes a number of the words that an answer starts with: "minus forty two", "two-thirds" or "3 out of 4".
void read_in_words(Tokens& tokens, std::string_view text);

}  // namespace libreward::math
