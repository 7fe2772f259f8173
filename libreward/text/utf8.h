#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace libreward {

struct CodePoint {
  char32_t value = 0;
  std::size_t bytes = 0;
};

inline constexpr char32_t replacement_character = 0xFFFD;

// The first code point of a non-empty text. An invalid byte reads as one replacement character, and so do
// the three bytes of a surrogate, which is how Python's `surrogatepass` hands over a lone one.
CodePoint first_code_point(std::string_view text);

// For each of the ascending byte offsets, how many code points of `text` begin before it.
std::vector<std::size_t> code_point_offsets(std::string_view text, std::span<const std::size_t> byte_offsets);

}  // namespace libreward
