#pragma once

#include <optional>
#include <string_view>

namespace libreward::math {

// The formula that a sentence gives as its answer, as a view into it: the "75 pens" of "There are 75 pens
// left" and the "75" of "75, since 9 were sold". Nothing if it has none, or if its words qualify or deny it.
//
// Words before the formula must end in one such as "is", unless `any_lead` is set and there is only one
// formula.
std::optional<std::string_view> stated_formula(std::string_view sentence, bool any_lead);

}  // namespace libreward::math
