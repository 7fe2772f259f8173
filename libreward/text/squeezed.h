#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace libreward {

inline constexpr std::string_view ascii_space = " \t\n\r\f\v";

inline bool is_blank(std::string_view text) { return text.find_first_not_of(ascii_space) == text.npos; }

// A text without its white space, which templates, tokenizers and editors all change.
struct Squeezed {
  explicit Squeezed(std::string_view original) {
    for (std::size_t i = 0; i < original.size(); ++i) {
      if (ascii_space.find(original[i]) != std::string_view::npos) continue;
      text += original[i];
      offsets.push_back(i);
    }
  }

  std::string text;
  std::vector<std::size_t> offsets;  // Of each byte, in the original.
};

}  // namespace libreward
