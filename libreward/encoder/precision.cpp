#include "encoder/precision.h"

#include <hwy/targets.h>

#include "base/error.h"

namespace libreward {

Precision choose_precision(Precision request, Device device) {
  if (device.gpu && request == Precision::int8) {
    throw Error(ErrorKind::config, "precision int8 runs only on the CPU, and the device is " + device.name() +
                                       ": use precision auto, or device cpu");
  }
  if (request != Precision::automatic) return request;
  if (device.gpu) return Precision::float16;
  // From AVX2 on, 16-bit multiply-adds outrun float32 even without VNNI. NEON's do not.
  return (hwy::SupportedTargets() & HWY_AVX2) != 0 ? Precision::int8 : Precision::float32;
}

}  // namespace libreward
