#include "records/json_repair.h"

#include <charconv>

namespace libreward {
namespace {

constexpr std::size_t escape_size = 6;  // \uXXXX
constexpr std::string_view hex_digits = "0123456789abcdef";
constexpr unsigned high_surrogates = 0xD800;
constexpr unsigned low_surrogates = 0xDC00;

bool starts_with_surrogate(std::string_view text, unsigned block) {
  if (text.size() < escape_size || !text.starts_with("\\u")) return false;
  unsigned unit = 0;
  std::from_chars(&text[2], &text[2] + 4, unit, 16);
  return (unit & 0xFC00) == block;
}

// The first `size` bytes of some text, and what to write for them.
struct Piece {
  std::size_t size;
  std::string output;
};

Piece unchanged(std::string_view text, std::size_t size) {
  const std::string_view start = text.substr(0, size);
  return {start.size(), std::string(start)};
}

Piece next_inside_string(std::string_view text) {
  if (const auto byte = static_cast<unsigned char>(text.front()); byte < ' ') {
    return {1, std::string("\\u00") + hex_digits[byte / 16] + hex_digits[byte % 16]};
  }
  const bool high = starts_with_surrogate(text, high_surrogates);
  if (high && starts_with_surrogate(text.substr(escape_size), low_surrogates)) {
    return unchanged(text, 2 * escape_size);
  }
  if (high || starts_with_surrogate(text, low_surrogates)) return {escape_size, "\\ufffd"};
  return unchanged(text, text.front() == '\\' ? 2 : 1);
}

Piece next_outside_string(std::string_view text) {
  for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
    if (text.starts_with(word)) return {word.size(), "null"};
  }
  return unchanged(text, 1);
}

}  // namespace

std::string repair_json(std::string_view text) {
  std::string repaired;
  repaired.reserve(text.size());
  bool in_string = false;
  while (!text.empty()) {
    if (text.front() == '"') in_string = !in_string;
    const Piece piece = in_string ? next_inside_string(text) : next_outside_string(text);
    repaired += piece.output;
    text.remove_prefix(piece.size);
  }
  return repaired;
}

}  // namespace libreward
