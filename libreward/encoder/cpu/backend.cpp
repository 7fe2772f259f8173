#include "encoder/backend.h"

#include "encoder/cpu/attention.h"
#include "encoder/cpu/kernels.h"
#include "encoder/cpu/packed_linear.h"
#include "encoder/cpu/panel_product.h"

namespace libreward {
namespace {

template <class T = float>
T* row_of(const at::Tensor& matrix, std::int64_t row) {
  return matrix.data_ptr<T>() + row * matrix.stride(0);
}

// Each lane takes its tile through the whole network on one thread, so threads never wait for each other.
class CpuBackend final : public Backend {
 public:
  CpuBackend(const NetworkShape& shape, const EncoderOptions& options)
      : shape_(shape),
        precision_(options.precision),
        arithmetic_(precision_ == Precision::int8 ? cpu::int8_arithmetic() : cpu::Arithmetic::float32),
        threads_(options.threads) {}

  Tiling tiling() const override {
    // Larger tiles fall out of the cache; smaller ones wait for the weights to come from memory.
    const std::int64_t most = std::max<std::int64_t>(shape_.max_tokens, 384);
    Tiling tiling{.lanes = threads_, .heights = {cpu::row_multiple}, .min_rows = 48};
    while (tiling.heights.back() < most) tiling.heights.push_back(tiling.heights.back() + tiling.heights[0]);
    return tiling;
  }

  at::TensorOptions options() const override { return at::kFloat; }

  at::Tensor prepare_table(std::vector<float> values) const override {
    round_as_stored(values);
    return as_tensor(std::move(values));
  }

  PreparedLinear prepare_linear(LinearWeights linear) const override {
    round_as_stored(linear.weight);
    round_as_stored(linear.bias);
    return cpu::pack_linear(std::move(linear), arithmetic_);
  }

  void embed(const at::Tensor& tokens, const at::Tensor& words, const at::Tensor& positions,
             const at::Tensor& norm, const at::Tensor& state) const override {
    for (std::int64_t row = 0; row < tokens.size(0); ++row) {
      const std::int32_t* const token = row_of<std::int32_t>(tokens, row);
      normalize_sum(row_of(words, token[0] * shape_.width), row_of(positions, token[1] * shape_.width), norm,
                    row_of(state, row));
    }
  }

  void linear(const at::Tensor& input, const at::Tensor& weight, const at::Tensor& terms, bool gelu,
              const at::Tensor& output) const override {
    const auto form = precision_ == Precision::float16 ? cpu::Activation::tanh_gelu : cpu::Activation::gelu;
    cpu::apply_linear(input, {weight, terms}, arithmetic_, gelu ? form : cpu::Activation::none, output);
    round_as_stored(output);
  }

  void attend(const at::Tensor& blocks, const at::Tensor& qkv, const at::Tensor& bias,
              const at::Tensor& context) const override {
    // In order of rows, so that each step mends what the one before wrote past its end.
    static_assert(cpu::attention_overrun <= spare_rows);
    for (std::int64_t i = 0; i < blocks.size(0); ++i) {
      const std::int32_t* const block = row_of<std::int32_t>(blocks, i);
      if (block[2] != 0) continue;
      cpu::attend(row_of(qkv, block[0]), block[1], shape_.width, shape_.head_width,
                  bias.const_data_ptr<float>(), shape_.max_tokens, row_of(context, block[0]));
    }
    round_as_stored(context);
  }

  void add_norm(const at::Tensor& tokens, const at::Tensor& update, const at::Tensor& norm,
                const at::Tensor& state) const override {
    for (std::int64_t row = 0; row < tokens.size(0); ++row) {
      normalize_sum(row_of(state, row), row_of(update, row), norm, row_of(state, row));
    }
  }

  void pool(const at::Tensor& steps, const at::Tensor& state, const at::Tensor& vectors) const override {
    for (std::int64_t i = 0; i < steps.size(0); ++i) {
      const std::int32_t* const step = row_of<std::int32_t>(steps, i);
      cpu::pool(row_of(state, step[0]), step[1], shape_.width, row_of(vectors, i * shape_.width));
    }
  }

 private:
  void normalize_sum(const float* a, const float* b, const at::Tensor& norm, float* out) const {
    cpu::normalize_sum(a, b, norm.const_data_ptr<float>(), shape_.norm_epsilon, shape_.width, out);
    round_as_stored(std::span(out, shape_.width));
  }

  // Emulating float16 is rounding wherever the GPU stores a value.
  void round_as_stored(std::span<float> values) const {
    if (precision_ == Precision::float16) cpu::round_to_float16(values);
  }

  void round_as_stored(const at::Tensor& matrix) const {
    round_as_stored(std::span(matrix.data_ptr<float>(), matrix.numel()));
  }

  NetworkShape shape_;
  Precision precision_;
  cpu::Arithmetic arithmetic_;
  std::size_t threads_;
};

}  // namespace

std::shared_ptr<Backend> cpu_backend(const NetworkShape& shape, const EncoderOptions& options) {
  return std::make_shared<CpuBackend>(shape, options);
}

}  // namespace libreward
