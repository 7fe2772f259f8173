#include "text/utf8.h"

#include <utf8proc.h>

#include <algorithm>

namespace libreward {

CodePoint first_code_point(std::string_view text) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  if (bytes[0] < 0x80) return {bytes[0], 1};
  utf8proc_int32_t value = 0;
  const auto length = utf8proc_iterate(bytes, std::ssize(text), &value);
  if (length > 0) return {static_cast<char32_t>(value), static_cast<std::size_t>(length)};
  const bool surrogate =
      text.size() >= 3 && bytes[0] == 0xED && (bytes[1] & 0xE0) == 0xA0 && (bytes[2] & 0xC0) == 0x80;
  return {replacement_character, surrogate ? 3U : 1U};
}

std::vector<std::size_t> code_point_offsets(std::string_view text,
                                            std::span<const std::size_t> byte_offsets) {
  std::vector<std::size_t> offsets;
  offsets.reserve(byte_offsets.size());
  std::size_t position = 0;
  std::size_t count = 0;
  for (const std::size_t offset : byte_offsets) {
    for (; position < std::min(offset, text.size()); ++count) {
      position += first_code_point(text.substr(position)).bytes;
    }
    offsets.push_back(count);
  }
  return offsets;
}

}  // namespace libreward
