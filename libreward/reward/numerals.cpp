#include "reward/numerals.h"

#include <algorithm>
#include <charconv>
#include <string>

namespace libreward {
namespace {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::size_t leading_digits(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
}

// The bytes of a thousands separator and its three digits, or 0. The segmenter turns `,\!` into `,!`.
std::size_t thousands_group(std::string_view text) {
  for (const std::string_view separator : {",", "{,}", ",!", ",\\!"}) {
    if (text.starts_with(separator) && leading_digits(text.substr(separator.size())) == 3)
      return separator.size() + 3;
  }
  return 0;
}

}  // namespace

std::optional<Numeral> take_numeral(std::string_view& text) {
  text.remove_prefix(static_cast<std::size_t>(std::ranges::find_if(text, is_digit) - text.begin()));
  if (text.empty()) return std::nullopt;
  std::size_t end = leading_digits(text);
  std::string digits(text.substr(0, end));
  const bool may_be_grouped = end <= 3;
  while (const std::size_t group = may_be_grouped ? thousands_group(text.substr(end)) : 0) {
    end += group;
    digits += text.substr(end - 3, 3);
  }
  if (const std::size_t decimals =
          text.substr(end).starts_with('.') ? leading_digits(text.substr(end + 1)) : 0) {
    digits += text.substr(end, decimals + 1);
    end += decimals + 1;
  }
  Numeral numeral{text.substr(0, end)};
  // One beyond the range of a double stays 0.
  std::from_chars(digits.data(), digits.data() + digits.size(), numeral.value);
  text.remove_prefix(end);
  return numeral;
}

}  // namespace libreward
