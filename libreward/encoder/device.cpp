#include "encoder/device.h"

#include <ATen/detail/CUDAHooksInterface.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>

#include <charconv>
#include <cstdlib>

#include "base/error.h"
#include "encoder/torch_module.h"

namespace libreward {
namespace {

std::optional<int> parse_index(std::string_view text) {
  int index = 0;
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), index);
  if (failure != std::errc{} || end != text.end() || index < 0) return std::nullopt;
  return index;
}

// The first call that needs the driver, so the one that fails in the child of a process that has used CUDA.
int current_gpu(const c10::impl::DeviceGuardImplInterface& cuda) {
  try {
    return cuda.getDevice().index();
  } catch (const c10::Error& failure) {
    const std::string cause = failure.what_without_backtrace();
    if (cause.find("initialization error") == std::string::npos) throw Error(ErrorKind::device, cause);
    throw Error(ErrorKind::forked,
                "CUDA does not survive a fork: start this process with spawn, or use device cpu");
  }
}

}  // namespace

Device find_device(std::string_view request) {
  if (request == "cpu") return {};
  const std::optional<int> index =
      request.starts_with("cuda:") ? parse_index(request.substr(5)) : std::nullopt;
  if (!index && request != "auto" && request != "cuda") {
    throw Error(ErrorKind::argument,
                "unknown device '" + std::string(request) + "': use auto, cpu, cuda or cuda:N");
  }

  // A ROCm torch presents AMD's GPUs as CUDA devices, but our kernels need NVIDIA's compiler.
  const bool built_in = c10::impl::hasDeviceGuardImpl(c10::kCUDA) && !at::detail::getCUDAHooks().hasROCM();
  const auto* cuda = built_in ? c10::impl::getDeviceGuardImpl(c10::kCUDA) : nullptr;
  const int visible = built_in ? cuda->deviceCount() : 0;
  if (visible == 0 && request == "auto") return {};
  if (index.value_or(0) >= visible) {
    const char* mask = std::getenv("CUDA_VISIBLE_DEVICES");
    std::string cause = built_in ? std::to_string(visible) + " GPUs are visible"
                                 : "this torch has no CUDA (ROCm is not supported)";
    if (built_in && mask) cause += std::string(" (CUDA_VISIBLE_DEVICES is '") + mask + "')";
    throw Error(ErrorKind::device, "device '" + std::string(request) + "' is not available: " + cause);
  }
  const int current = current_gpu(*cuda);
  if (index) return {index};

  const char* local_rank = std::getenv("LOCAL_RANK");
  const std::optional<int> rank = local_rank ? parse_index(local_rank) : std::nullopt;
  return {rank && *rank < visible ? *rank : current};
}

}  // namespace libreward
