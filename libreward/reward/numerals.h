#pragma once

#include <optional>
#include <string_view>

namespace libreward {

struct Numeral {
  std::string_view spelling;  // A view into the text.
  double value = 0;
};

// Takes the first unsigned decimal, such as 033, 2.50 or 10{,}000, and all before it, off the front of
// `text`.
std::optional<Numeral> take_numeral(std::string_view& text);

}  // namespace libreward
