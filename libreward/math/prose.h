#pragma once

#include "math/token.h"

namespace libreward::math {

// Lets formulas run through prose. A unit after a number is dropped and noted on that number, and words such
// as "divided by" become operators. Other words, and brackets and commas that belong to the sentence, become
// stops. The tokens end in a pause.
void settle_prose(Tokens& tokens);

}  // namespace libreward::math
