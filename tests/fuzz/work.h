#pragma once

#include <cstddef>
#include <ctime>

#include "target.h"

namespace libreward {

// In the processor's time, which other programs do not add to. The allowance suits a build with sanitizers.
void require_linear_work(std::size_t bytes, const auto& work) {
  const std::clock_t start = std::clock();
  work();
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  require(seconds < 0.25 + 1e-4 * static_cast<double>(bytes), "the work for each byte is bounded");
}

}  // namespace libreward
