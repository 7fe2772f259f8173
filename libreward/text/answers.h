#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

// All of these take any bytes, in linear time.
namespace libreward {

// What stands in the first complete \boxed{}, \fbox{} or \framebox{} of `text`, as a view into it.
std::optional<std::string_view> first_box(std::string_view text);

// The answer that a trace ends on, as a view into it: its last box, or the line after a later `Final
// Answer:`. Failing both, what follows the last `<answer>`, `####` or `answer is`.
std::optional<std::string_view> final_answer(std::string_view trace);

// The value of an integer, decimal or fraction as people and models write them: 033, 1,000, \frac{3}{4},
// $5, 60^\circ, x = 7, 12 apples.
std::optional<double> numeric_value(std::string_view answer);

// The number that a gold answer is, or that it ends on if it is a whole solution, as GSM8K's are.
std::optional<std::string_view> judgeable_part(std::string_view answer);

// Whether the trace's final answer is `answer`; a trace without one is wrong. Nothing if that takes algebra:
// `answer` is not a number, and the trace states something that is spelled differently.
std::optional<bool> ends_in_answer(std::string_view trace, std::string_view answer);

}  // namespace libreward
