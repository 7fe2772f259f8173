#pragma once

#include <array>
#include <string_view>

#include "encoder/device.h"

namespace libreward {

// Of the network's matrix products. On the CPU float16 is an emulation of the GPU's rounding, for checks.
enum class Precision { automatic, float32, float16, int8 };

inline constexpr std::array<std::string_view, 4> precision_names = {"auto", "float32", "float16", "int8"};

inline std::string_view name_of(Precision precision) {
  return precision_names.at(static_cast<std::size_t>(precision));
}

// Turns `automatic` into the fastest mode that keeps the reward on this processor.
Precision choose_precision(Precision request, Device device);

}  // namespace libreward
