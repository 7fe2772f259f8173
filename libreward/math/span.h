#pragma once

#include <cstddef>
#include <string_view>

namespace libreward {

// Bytes of the original text.
struct Span {
  std::size_t start = 0;
  std::size_t end = 0;

  std::string_view of(std::string_view text) const { return text.substr(start, end - start); }

  friend bool operator==(const Span&, const Span&) = default;
};

}  // namespace libreward
