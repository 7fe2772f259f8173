#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "math/span.h"
#include "text/steps.h"

namespace libreward {

// Where a text states its final answer.
struct Conclusion {
  Span span;
  std::size_t step = 0;
  std::size_t candidates = 1;  // How many answers it lists, in one box or in several.
  bool revised = false;        // Whether it committed to another number first.
};

std::optional<Conclusion> conclusion_of(std::string_view text, std::span<const Step> steps);

}  // namespace libreward
