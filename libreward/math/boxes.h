#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "math/span.h"

namespace libreward {

struct Box {
  Span whole;
  Span content;
};

struct Boxes {
  std::vector<Box> closed;  // In order, and neither blank nor inside another.
  std::optional<std::size_t> last_unclosed;
};

// Each \boxed, \fbox and \framebox. Takes any bytes, in linear time.
Boxes find_boxes(std::string_view text);

}  // namespace libreward
