#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

// ASCII only, and unlike <cctype> the same in every locale.
namespace libreward::math {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_letter(char c) { return is_upper(c) || is_lower(c); }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_among(char c, std::string_view set) { return std::ranges::find(set, c) != set.end(); }
constexpr char lowered(char c) { return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; }

// A null character beyond either end.
constexpr char char_at(std::string_view text, std::size_t at) { return at < text.size() ? text[at] : '\0'; }

constexpr std::size_t count_leading(std::string_view text, bool (*wanted)(char)) {
  std::size_t count = 0;
  while (count < text.size() && wanted(text[count])) ++count;
  return count;
}

// Takes `prefix` off the front of `text`, if it is there.
constexpr bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

constexpr std::string_view without_leading_space(std::string_view text) {
  return text.substr(count_leading(text, is_space));
}

constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return without_leading_space(text);
}

// FNV-1a, which can be continued from an earlier `name`.
constexpr std::uint64_t name_of(std::string_view text, std::uint64_t name = 0xCBF29CE484222325) {
  for (const char c : text) name = (name ^ static_cast<unsigned char>(c)) * 0x100000001B3;
  return name;
}

constexpr std::uint64_t caseless_name_of(std::string_view text) {
  std::uint64_t name = name_of("");
  for (const char c : text) {
    const char lower = lowered(c);
    name = name_of({&lower, 1}, name);
  }
  return name;
}

}  // namespace libreward::math
