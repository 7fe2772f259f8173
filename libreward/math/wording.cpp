#include "math/wording.h"

#include <array>
#include <ranges>
#include <string>
#include <vector>

#include "math/characters.h"

namespace libreward::math {
namespace {

// In the order of Role.
// NOLINTBEGIN(bugprone-suspicious-missing-comma)
constexpr std::string_view words_by_role[] = {
    "or either maybe perhaps possibly alternatively otherwise unless might could 或 可能 也许",
    "not no never neither nor cannot isn't aren't can't don't doesn't wasn't wouldn't wrong incorrect false "
    "impossible unknown 不是 不对 不等 错误",
    "least most more less fewer greater larger smaller higher lower than above below under over beyond "
    "except "
    "excluding but without between onwards multiple multiples 至少 至多 大于 小于 以上 以下 超过",
    "if whether suppose supposing assume assuming check verify 如果 假设",
    "if when unless would suppose supposing assuming 如果 假设 若",
    "wait no not actually sorry kidding oops mistake error correction correct corrected instead but however "
    "recheck 不对 等等 更正",
    "since because which as where when so given after i meaning obtained corresponding rounded with for in "
    "因为 即",
    "is are was were be equals has have gives get 是 为",
    "therefore thus hence so then indeed just simply exactly precisely still clearly approximately approx "
    "about "
    "roughly option choice equal to the final answer is 选项",
    "and 和 与 及",
    "half twice double triple square cube root reciprocal opposite negative inverse factorial factor divisor",
    "am pm north south east west northeast northwest southeast southwest up down clockwise counterclockwise "
    "increase decrease profit loss",
};
// NOLINTEND(bugprone-suspicious-missing-comma)

constexpr std::string_view number_words =
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety";

using Words = std::vector<std::string_view>;

Words split(std::string_view text) {
  Words words;
  for (const auto word : std::views::split(text, ' ')) words.emplace_back(word.begin(), word.end());
  return words;
}

const Words& words_of(Role role) {
  static const auto all = [] {
    std::array<Words, std::size(words_by_role)> lists;
    std::ranges::transform(words_by_role, lists.begin(), split);
    return lists;
  }();
  return all.at(static_cast<std::size_t>(role));
}

Words::const_iterator find_word(const Words& words, std::string_view word) {
  return std::ranges::find_if(
      words, [&](std::string_view listed) { return std::ranges::equal(word, listed, {}, lowered); });
}

}  // namespace

bool has_role(std::string_view word, Role role) {
  const Words& words = words_of(role);
  if (is_letter(char_at(word, 0))) return find_word(words, word) != words.end();
  return std::ranges::any_of(words, [&](std::string_view listed) {
    return !is_letter(listed[0]) && word.find(listed) != word.npos;
  });
}

bool mentions(std::string_view text, Role role) {
  while (!text.empty()) {
    const bool is_command = take(text, "\\");
    const std::size_t letters = count_leading(text, [](char c) { return is_letter(c) || c == '\''; });
    const std::size_t bytes =
        letters > 0 ? letters : count_leading(text, [](char c) { return (c & 0x80) != 0; });
    if (bytes > 0 && !is_command && has_role(text.substr(0, bytes), role)) return true;
    text.remove_prefix(std::min(std::max<std::size_t>(bytes, 1), text.size()));
  }
  return false;
}

std::string_view ending_in(std::string_view text, Role role) {
  std::string_view longest;
  for (const std::string_view word : words_of(role)) {
    if (text.ends_with(word) && word.size() > longest.size()) longest = word;
  }
  return longest;
}

int value_of_number_word(std::string_view word) {
  static const Words words = split(number_words);
  const auto found = find_word(words, word);
  const auto index = static_cast<int>(found - words.begin());
  return found == words.end() ? -1 : index <= 20 ? index : (index - 18) * 10;
}

}  // namespace libreward::math
