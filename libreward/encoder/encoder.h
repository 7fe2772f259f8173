#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "encoder/device.h"
#include "encoder/model_files.h"
#include "encoder/precision.h"

namespace libreward {

struct EncoderOptions {
  Device device;
  Precision precision = Precision::automatic;
  std::size_t threads = 1;
  std::size_t gpu_memory_bytes = 0;
  std::int64_t max_gpu_tile_tokens = 8448;  // 64 for each of an H100's multiprocessors.
};

inline constexpr std::int64_t min_gpu_tile_tokens = 512;

struct EncoderInfo {
  Precision precision = Precision::float32;  // Never `automatic`.
  std::size_t width = 0;
  std::size_t words = 0;
  std::size_t lanes = 0;            // How many calls of `encode` may run at once.
  std::size_t max_step_tokens = 0;  // The model's limit.
  std::size_t max_tile_tokens = 0;  // The most that one call takes.
  std::size_t min_tile_tokens = 0;  // Fewer are not worth a lane of their own.
  std::string fingerprint;          // Of the model.
};

class Engine;

// Token ids to unit vectors. A step's vector depends on its tokens alone, bit for bit.
class Encoder {
 public:
  using Tokens = std::span<const std::int32_t>;

  Encoder(const ModelFiles& model, const EncoderOptions& options);
  ~Encoder();

  const EncoderInfo& info() const;

  // A row for each step, valid until the lane's next call. A lane serves one call at a time. On a GPU it must
  // always be called from the same thread, as LibTorch keeps cuBLAS's workspace for each thread and stream.
  std::span<const float> encode(std::size_t lane, std::span<const Tokens> steps);

 private:
  Device device_;
  std::unique_ptr<Engine> engine_;
};

}  // namespace libreward
