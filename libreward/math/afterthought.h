#pragma once

#include <optional>
#include <string_view>

// What the words after an answer do to it: they may explain it, offer another, or suppose another case.
namespace libreward::math {

struct Remarked {
  std::string_view head;
  std::string_view remark;
};

// The two parts of "75 (3 boxes of 25)". Nothing if the remark hedges, denies or sets a condition.
std::optional<Remarked> split_remark(std::string_view text);

// Whether `written` is a decimal or a percentage that rounds `answer`.
bool is_rounding(std::string_view written, std::string_view answer);

// The 6 of "or 6", "Or maybe 6" or "No wait, it is 6" at the front of `rest`, which follows `answer`. Nothing
// if it only restates the answer, rounded or in another unit.
std::optional<std::string_view> second_guess(std::string_view answer, std::string_view rest);

// Whether the answer after `gap` is someone else's or for some other case, as in "If order mattered, the
// answer is 14", and corrects nothing.
bool supposes_other_case(std::string_view gap, std::string_view after);

}  // namespace libreward::math
