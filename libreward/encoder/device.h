#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace libreward {

struct Device {
  std::optional<int> gpu;  // Nothing for the CPU.

  std::string name() const { return gpu ? "cuda:" + std::to_string(*gpu) : "cpu"; }
};

// From auto, cpu, cuda or cuda:N. Call it on the user's thread, whose current GPU it reads.
Device choose_device(std::string_view request);

}  // namespace libreward
