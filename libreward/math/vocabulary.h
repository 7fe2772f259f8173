#pragma once

#include <cstdint>
#include <string_view>

#include "math/token.h"

namespace libreward::math {

struct Meaning {
  Kind kind = Kind::unknown;
  Sense sense = Sense::none;
  Measure measure = 0;
  std::uint64_t name = 0;  // Shared by all spellings of a Greek letter; a scale word's power of ten.

  bool is_word() const { return kind == Kind::word; }
};

// Of a LaTeX command with its backslash, an operator or a Unicode character. Null if it has none.
const Meaning* meaning_of_symbol(std::uint64_t name);

// Of an English word, by its caseless name.
const Meaning* meaning_of_word(std::uint64_t name);

}  // namespace libreward::math
