#pragma once

#include "math/form.h"

namespace libreward::math {

// Whether `given` states what `gold` does. It may add a name, as "x = 3" does to "3", or leave one out.
bool equivalent(const Form& given, const Form& gold);

// Whether a list is as "x = 1, y = 2", where the order tells which value is whose.
bool names_differ(const Form& set);

}  // namespace libreward::math
