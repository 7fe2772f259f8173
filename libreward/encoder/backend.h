#pragma once

#include <ATen/core/Tensor.h>

#include <memory>
#include <span>
#include <vector>

#include "encoder/encoder.h"
#include "encoder/network_weights.h"

namespace libreward {

// A linear layer in whatever layout its backend multiplies fastest.
struct PreparedLinear {
  at::Tensor weight;
  at::Tensor terms;  // The bias, and anything else that is kept for each output.
};

// How a backend wants its tokens cut up.
struct Tiling {
  std::size_t lanes = 0;              // Tiles in the network at once.
  std::vector<std::int64_t> heights;  // Ascending. A tile's rows are padded to one of these.
  std::int64_t min_rows = 0;          // A smaller tile is not worth a lane of its own.
};

// The operators that the network's script calls, on one device at one precision. Activations are matrices
// with a row for each token, padded to one of the tiling's heights. Operators write into their
// last argument and allocate nothing on the device.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual Tiling tiling() const = 0;
  // Of activations and embedding tables.
  virtual at::TensorOptions options() const = 0;
  virtual at::Tensor prepare_table(std::vector<float> values) const = 0;
  virtual PreparedLinear prepare_linear(LinearWeights linear) const = 0;

  // `tokens` has a row (id, position) for each token.
  virtual void embed(const at::Tensor& tokens, const at::Tensor& words, const at::Tensor& positions,
                     const at::Tensor& norm, const at::Tensor& state) const = 0;
  virtual void linear(const at::Tensor& input, const at::Tensor& weight, const at::Tensor& terms, bool gelu,
                      const at::Tensor& output) const = 0;
  // `blocks` has a row (the step's first row, its length, first query) for every `query_block` queries.
  virtual void attend(const at::Tensor& blocks, const at::Tensor& qkv, const at::Tensor& bias,
                      const at::Tensor& context) const = 0;
  // state = LayerNorm(state + update), for as many rows as there are tokens.
  virtual void add_norm(const at::Tensor& tokens, const at::Tensor& update, const at::Tensor& norm,
                        const at::Tensor& state) const = 0;
  // `steps` has a row (first row, rows to average) for each step. `vectors` is float32.
  virtual void pool(const at::Tensor& steps, const at::Tensor& state, const at::Tensor& vectors) const = 0;
};

inline constexpr std::int32_t query_block = 16;
// Operators may read and write this many rows past the end of an activation.
inline constexpr std::int64_t spare_rows = 8;

std::shared_ptr<Backend> cpu_backend(const NetworkShape& shape, const EncoderOptions& options);
std::shared_ptr<Backend> cuda_backend(const NetworkShape& shape, const EncoderOptions& options);

// A flat float32 tensor on the CPU that takes over `values`.
at::Tensor as_tensor(std::vector<float> values);

}  // namespace libreward
