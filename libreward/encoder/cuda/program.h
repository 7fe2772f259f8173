#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace libreward {

// kernels.cu, compiled for one GPU by the NVRTC that torch ships. No CUDA toolkit is needed to build or run.
class Program {
 public:
  using Kernel = void*;
  using Macros = std::vector<std::string>;  // The -D options that kernels.cu asks for.

  // The GPU's context must be current. Programs are kept for the life of the process, like torch's own.
  static const Program& compiled(int gpu, const Macros& macros);

  // Each kernel takes its number of warps first. Launches on the thread's current stream.
  template <class... Arguments>
  void launch(Kernel kernel, std::int64_t warps, Arguments... arguments) const {
    auto count = static_cast<int>(warps);
    std::array<void*, sizeof...(arguments) + 1> pointers = {&count, static_cast<void*>(&arguments)...};
    launch_with(kernel, count, pointers.data());
  }

  Kernel embed = nullptr;
  Kernel attend = nullptr;
  Kernel add_norm = nullptr;
  Kernel pool = nullptr;

 private:
  Program(int gpu, const Macros& macros);

  void launch_with(Kernel kernel, int warps, void** arguments) const;

  int gpu_;
};

}  // namespace libreward
