#pragma once

#include <optional>
#include <string_view>

// All of these take any bytes and never throw for what they read.
namespace libreward {

// Whether the final answer of `response` means the same as `gold_answer`. The gold may be a whole solution
// that ends in its answer, and the response may be a bare answer. What cannot be parsed is compared as text.
bool judge(std::string_view response, std::string_view gold_answer);

// Whether a gold answer is a worked solution that marks no answer, so that no response can be right.
bool is_unmarked_solution(std::string_view gold_answer);

// Whether two bare answers mean the same, in either order.
bool same_answer(std::string_view one, std::string_view other);

// The value of a bare answer that is one real number, such as 033, \frac{3}{4}, $5, x = 7 or 12 apples.
std::optional<double> answer_value(std::string_view answer);

}  // namespace libreward
