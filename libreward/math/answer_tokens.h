#pragma once

#include <string_view>

#include "math/answer.h"

// Both note in `reading` the unit that they remove. `text` is what the tokens were read from.
namespace libreward::math {

// Leaves the tokens of a formula: no units, a comma for "and" or "or", and digits for a number in words.
// False if other words remain, as in "75 or more".
bool undress(Tokens& tokens, std::string_view text, Reading& reading);

// Removes a unit that was written as if it were variables, as in "75 m" or "3cm^2". False if there is none.
bool take_bare_unit(Tokens& tokens, std::string_view text, Reading& reading);

}  // namespace libreward::math
