#include "encoder/cuda/program.h"

#include <dlfcn.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "base/error.h"
#include "encoder/cuda/kernel_source.h"

namespace libreward {
namespace {

using Handle = void*;

constexpr char current_stream[] = "aoti_torch_get_current_cuda_stream";

[[noreturn]] void fail(const std::string& cause) {
  throw Error(ErrorKind::device, "cannot run the CUDA kernels: " + cause);
}

// This library of torch's links the NVRTC and the driver that match it.
Handle cuda_libraries() {
  static Handle const library = [] {
    // Beside the LibTorch in use, which need not be where our RPATH leads.
    Dl_info torch{};
    dladdr(dlsym(RTLD_DEFAULT, current_stream), &torch);
    const auto path =
        std::filesystem::path(torch.dli_fname ? torch.dli_fname : "").replace_filename("libcaffe2_nvrtc.so");
    Handle opened = dlopen(path.c_str(), RTLD_LAZY);
    if (!opened) fail(dlerror());
    return opened;
  }();
  return library;
}

// A function of NVRTC, the driver or torch's C interface; all three return 0 for success. Their headers come
// only with a toolkit, so the parameter types are those of the arguments given.
template <class... Arguments>
int try_call(Handle library, const char* name, Arguments... arguments) {
  const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library, name));
  if (!function) fail(std::string(name) + " is missing");
  return function(arguments...);
}

template <class... Arguments>
void call(const char* name, Arguments... arguments) {
  if (const int status = try_call(cuda_libraries(), name, arguments...)) {
    fail(std::string(name) + " returned " + std::to_string(status));
  }
}

int compute_capability(int gpu) {
  constexpr int major_attribute = 75;
  constexpr int minor_attribute = 76;
  int device = 0;
  int major = 0;
  int minor = 0;
  call("cuDeviceGet", &device, gpu);
  call("cuDeviceGetAttribute", &major, major_attribute, device);
  call("cuDeviceGetAttribute", &minor, minor_attribute, device);
  return 10 * major + minor;
}

// Machine code where NVRTC knows the GPU, as that loads on any driver; else PTX for the newest GPU it knows.
std::string compile(int capability, std::vector<std::string> options) {
  int count = 0;
  call("nvrtcGetNumSupportedArchs", &count);
  std::vector<int> known(count);
  call("nvrtcGetSupportedArchs", known.data());
  std::erase_if(known, [&](int architecture) { return architecture > capability; });
  if (known.empty()) fail("this torch is too new for compute capability " + std::to_string(capability));
  const bool native = known.back() == capability;
  options.emplace_back("-std=c++17");
  options.push_back((native ? "-arch=sm_" : "-arch=compute_") + std::to_string(known.back()));
  std::vector<const char*> pointers(options.size());
  std::ranges::transform(options, pointers.begin(), &std::string::c_str);

  Handle program = nullptr;
  call("nvrtcCreateProgram", &program, &kernel_source[0], "kernels.cu", 0, Handle{}, Handle{});
  const auto destroy = [](Handle* created) { call("nvrtcDestroyProgram", created); };
  const std::unique_ptr<Handle, decltype(destroy)> owner(&program);
  const auto output = [&](const std::string& getter) {
    std::size_t size = 0;
    call((getter + "Size").c_str(), program, &size);
    std::string bytes(size, '\0');
    call(getter.c_str(), program, bytes.data());
    return bytes;
  };
  if (try_call(cuda_libraries(), "nvrtcCompileProgram", program, static_cast<int>(pointers.size()),
               pointers.data()) != 0) {
    fail(output("nvrtcGetProgramLog"));
  }
  return output(native ? "nvrtcGetCUBIN" : "nvrtcGetPTX");
}

}  // namespace

const Program& Program::compiled(int gpu, const Macros& macros) {
  static std::mutex mutex;
  static auto& programs = *new std::map<std::pair<int, Macros>, Program>;
  const std::scoped_lock lock(mutex);
  const auto key = std::pair(gpu, macros);
  if (!programs.contains(key)) programs.emplace(key, Program(gpu, macros));
  return programs.at(key);
}

Program::Program(int gpu, const Macros& macros) : gpu_(gpu) {
  const std::string image = compile(compute_capability(gpu), macros);
  Handle module = nullptr;
  call("cuModuleLoadData", &module, image.data());
  call("cuModuleGetFunction", &embed, module, "embed");
  call("cuModuleGetFunction", &attend, module, "attend");
  call("cuModuleGetFunction", &add_norm, module, "add_norm");
  call("cuModuleGetFunction", &pool, module, "pool");
}

void Program::launch_with(Kernel kernel, int warps, void** arguments) const {
  constexpr unsigned warps_per_block = 4;
  Handle stream = nullptr;
  if (try_call(RTLD_DEFAULT, current_stream, gpu_, &stream) != 0) fail("no current stream");
  call("cuLaunchKernel", kernel, (warps + warps_per_block - 1) / warps_per_block, 1U, 1U,
       32 * warps_per_block, 1U, 1U, 0U, stream, arguments, Handle{});
}

}  // namespace libreward
