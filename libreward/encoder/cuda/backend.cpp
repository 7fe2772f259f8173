#include "encoder/backend.h"

#include <ATen/Context.h>
#include <ATen/ops/_addmm_activation.h>
#include <ATen/ops/addmm.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/mm.h>
#include <ATen/ops/zeros.h>
#include <c10/core/DeviceGuard.h>

#include "base/error.h"
#include "encoder/cpu/kernels.h"
#include "encoder/cuda/program.h"
#include "encoder/tile_heights.h"

namespace libreward {
namespace {

// While one tile is on the GPU, the next is laid out and launched.
constexpr std::size_t lanes = 2;

// The largest tile whose buffers fit under the cap, beside the weights.
std::int64_t tile_rows(const NetworkShape& shape, const EncoderOptions& options) {
  constexpr std::int64_t cublas_workspace = std::int64_t{40} << 20;
  const std::int64_t scalar = options.precision == Precision::float16 ? 2 : 4;
  const std::int64_t layer = shape.width * (4 * shape.width + 2 * shape.hidden_width);
  const std::int64_t weights =
      scalar * (shape.layers * layer + shape.width * (shape.words + shape.positions));
  const std::int64_t row =
      scalar * (3 * shape.width + std::max(3 * shape.width, shape.hidden_width)) + 2 * shape.width;
  std::int64_t needed = 0;
  for (std::int64_t rows = options.max_gpu_tile_tokens; rows >= min_gpu_tile_tokens; rows /= 2) {
    // A quarter more, for the blocks into which torch's allocator rounds.
    needed = (weights + std::int64_t{lanes} * (rows * row + cublas_workspace)) * 5 / 4;
    if (std::cmp_less_equal(needed, options.gpu_memory_bytes)) return rows;
  }
  throw Error(ErrorKind::config, "gpu_memory_mb is too small: this model and precision need " +
                                     std::to_string((needed >> 20) + 1));
}

class CudaBackend final : public Backend {
 public:
  CudaBackend(const NetworkShape& shape, const EncoderOptions& options, int gpu)
      : shape_(shape),
        half_(options.precision == Precision::float16),
        options_(at::TensorOptions(half_ ? at::kHalf : at::kFloat).device(at::kCUDA, gpu)),
        rows_(tile_rows(shape, options)) {
    const c10::DeviceGuard guard(options_.device());
    // Any launch makes the GPU's context current on this thread.
    at::zeros({1}, options_);
    program_ = &Program::compiled(
        gpu, {"-DWIDTH=" + std::to_string(shape.width), "-DHEAD_WIDTH=" + std::to_string(shape.head_width),
              "-DMAX_TOKENS=" + std::to_string(shape.max_tokens), half_ ? "-DHALF=1" : "-DHALF=0"});
  }

  Tiling tiling() const override {
    return {.lanes = lanes, .heights = tile_heights(rows_), .min_rows = rows_};
  }

  at::TensorOptions options() const override { return options_; }

  at::Tensor prepare_table(std::vector<float> values) const override {
    if (!half_) return as_tensor(std::move(values)).to(options_);
    // Rounded here: to() would start an OpenMP team, or need room for both forms on the GPU.
    at::Tensor rounded = at::empty({std::ssize(values)}, at::kHalf);
    cpu::to_float16(values, rounded.data_ptr());
    return rounded.to(options_);
  }

  PreparedLinear prepare_linear(LinearWeights linear) const override {
    const std::int64_t outputs = std::ssize(linear.bias);
    return {prepare_table(std::move(linear.weight)).view({outputs, -1}).t(),
            prepare_table(std::move(linear.bias))};
  }

  void embed(const at::Tensor& tokens, const at::Tensor& words, const at::Tensor& positions,
             const at::Tensor& norm, const at::Tensor& state) const override {
    program_->launch(program_->embed, tokens.size(0), tokens.data_ptr(), words.data_ptr(),
                     positions.data_ptr(), norm.data_ptr(), shape_.norm_epsilon, state.data_ptr());
  }

  void linear(const at::Tensor& input, const at::Tensor& weight, const at::Tensor& terms, bool gelu,
              const at::Tensor& output) const override {
    const at::NoTF32Guard whatever_the_host_allows;
    at::Tensor result = output;
    if (gelu && half_) {
      // cuBLAS fuses the tanh form, which differs from the exact one by less than float16's rounding.
      at::_addmm_activation_out(result, terms, input, weight, 1, 1, /*use_gelu=*/true);
      return;
    }
    if (half_) {
      at::addmm_out(result, terms, input, weight);
      return;
    }
    // With a bias, the product would go to cuBLASLt, which may not heed the guard.
    at::mm_out(result, input, weight).add_(terms);
    if (gelu) at::gelu_(result);
  }

  void attend(const at::Tensor& blocks, const at::Tensor& qkv, const at::Tensor& bias,
              const at::Tensor& context) const override {
    program_->launch(program_->attend, blocks.size(0) * shape_.heads(), blocks.data_ptr(), qkv.data_ptr(),
                     bias.data_ptr(), context.data_ptr());
  }

  void add_norm(const at::Tensor& tokens, const at::Tensor& update, const at::Tensor& norm,
                const at::Tensor& state) const override {
    program_->launch(program_->add_norm, tokens.size(0), update.data_ptr(), norm.data_ptr(),
                     shape_.norm_epsilon, state.data_ptr());
  }

  void pool(const at::Tensor& steps, const at::Tensor& state, const at::Tensor& vectors) const override {
    program_->launch(program_->pool, steps.size(0), steps.data_ptr(), state.data_ptr(), vectors.data_ptr());
  }

 private:
  NetworkShape shape_;
  bool half_;
  at::TensorOptions options_;
  std::int64_t rows_;
  const Program* program_ = nullptr;
};

}  // namespace

std::shared_ptr<Backend> cuda_backend(const NetworkShape& shape, const EncoderOptions& options) {
  return std::make_shared<CudaBackend>(shape, options, options.device.gpu.value_or(0));
}

}  // namespace libreward
