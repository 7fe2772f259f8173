#include "encoder/cpu/packed_linear.h"

#include <ATen/ops/empty.h>
#include <hwy/targets.h>

#include <cstring>
#include <numeric>
#include <vector>

#include "encoder/cpu/panel_product.h"
#include "encoder/cpu/short_sums.h"

namespace libreward::cpu {
namespace {

PreparedLinear pack_floats(LinearWeights linear, std::size_t outputs, std::size_t depth) {
  const at::Tensor packed = at::empty({std::ssize(linear.weight)}, at::kFloat);
  for (std::size_t first = 0; first < outputs; first += panel_width) {
    const float* rows[panel_width];
    for (std::size_t i = 0; i < panel_width; ++i) rows[i] = &linear.weight[(first + i) * depth];
    pack_panel(rows, depth, packed.data_ptr<float>() + first * depth);
  }
  return {packed, as_tensor(std::move(linear.bias))};
}

// Gives the scale. `least_scale` is that of short sums, for this side of the product.
float quantize(const float* row, Arithmetic arithmetic, float (*least_scale)(std::span<const float>),
               std::span<float> rotated, std::uint8_t* levels) {
  float scale = std::max(rotate(row, rotated), 1e-20F) / 127;
  if (arithmetic == Arithmetic::int8_short_sums) scale = std::max(scale, least_scale(rotated));
  round_to_levels(rotated, scale, levels);
  return scale;
}

// Gives what the inputs' 128 adds to this output's sum.
int pack_output(std::span<const std::uint8_t> levels, std::size_t output, std::int8_t* panels) {
  const std::size_t column = output % panel_width;
  std::int8_t* const panel = panels + (output - column) * levels.size();
  for (std::size_t k = 0; k < levels.size(); k += 4) {
    std::uint32_t four = 0;
    std::memcpy(&four, &levels[k], 4);
    four ^= 0x80808080U;  // Subtracts 128 from each.
    std::memcpy(panel + k * panel_width + 4 * column, &four, 4);
  }
  return 128 * std::accumulate(levels.begin(), levels.end(), -128 * static_cast<int>(levels.size()));
}

// The terms are the biases, then the scales, then the offsets.
PreparedLinear pack_integers(LinearWeights linear, Arithmetic arithmetic, std::size_t outputs,
                             std::size_t depth) {
  using short_sums::Block;
  const bool in_blocks = arithmetic == Arithmetic::int8_short_sums;
  const std::size_t bytes =
      in_blocks ? outputs / Block::outputs * (depth / Block::depth) * sizeof(Block) : outputs * depth;
  const at::Tensor packed = at::empty({static_cast<std::int64_t>(bytes)}, at::kChar);
  std::vector<float> terms = std::move(linear.bias);
  terms.resize(3 * outputs);
  AlignedVector<float> rotated(depth);
  std::vector<std::uint8_t> levels(depth);
  for (std::size_t output = 0; output < outputs; ++output) {
    terms[outputs + output] = quantize(&linear.weight[output * depth], arithmetic,
                                       short_sums::least_weight_scale, rotated, levels.data());
    if (in_blocks) {
      short_sums::pack(levels, output, static_cast<Block*>(packed.data_ptr()));
    } else {
      terms[2 * outputs + output] =
          static_cast<float>(pack_output(levels, output, packed.data_ptr<std::int8_t>()));
    }
  }
  return {packed, as_tensor(std::move(terms))};
}

// A panel stays in cache while all rows pass by it, and each block's sums are finished while they are hot.
template <class Sum, class Right, class Left>
void multiply_panels(const Left* left, const float* row_scales, std::size_t depth,
                     const PreparedLinear& linear, Activation activation, const at::Tensor& output) {
  const auto rows = static_cast<std::size_t>(output.size(0));
  const auto outputs = static_cast<std::size_t>(output.size(1));
  float* const values = output.data_ptr<float>();
  const float* const terms = linear.terms.const_data_ptr<float>();
  const std::size_t panel_size = linear.weight.nbytes() / sizeof(Right) / (outputs / panel_width);
  const auto* panel = static_cast<const Right*>(linear.weight.const_data_ptr());
  const std::size_t blocks = round_up(rows, max_product_rows) / max_product_rows;
  alignas(64) Sum sums[max_product_rows * panel_width];
  for (std::size_t column = 0; column < outputs; column += panel_width, panel += panel_size) {
    const bool fetch_ahead = std::is_integral_v<Sum> && column + panel_width < outputs;
    const auto next = std::as_bytes(std::span(panel + panel_size, fetch_ahead ? panel_size : 0));
    for (std::size_t block = 0; block < blocks; ++block) {
      const std::size_t row = block * max_product_rows;
      const std::size_t count = std::min(max_product_rows, rows - row);
      multiply(left + row * depth, count, depth, panel, sums);
      finish(sums, count,
             {.bias = terms + column,
              .column_scales = row_scales ? terms + outputs + column : nullptr,
              .column_offsets = row_scales ? terms + 2 * outputs + column : nullptr,
              .row_scales = row_scales ? row_scales + row : nullptr,
              .activation = activation,
              .output = values + row * outputs + column,
              .output_stride = outputs,
              .upcoming = next.subspan(block * (next.size() / blocks), next.size() / blocks)});
    }
  }
}

}  // namespace

Arithmetic int8_arithmetic() {
  const bool has_avx2 = (hwy::SupportedTargets() & HWY_AVX2) != 0;
  return has_avx2 && !has_int8_dot_product() ? Arithmetic::int8_short_sums : Arithmetic::int8;
}

PreparedLinear pack_linear(LinearWeights linear, Arithmetic arithmetic) {
  const std::size_t outputs = linear.bias.size();
  const std::size_t depth = linear.weight.size() / outputs;
  if (arithmetic == Arithmetic::float32) return pack_floats(std::move(linear), outputs, depth);
  return pack_integers(std::move(linear), arithmetic, outputs, depth);
}

void apply_linear(const at::Tensor& input, const PreparedLinear& linear, Arithmetic arithmetic,
                  Activation activation, const at::Tensor& output) {
  const auto rows = static_cast<std::size_t>(input.size(0));
  const auto depth = static_cast<std::size_t>(input.size(1));
  const float* const values = input.const_data_ptr<float>();
  if (arithmetic == Arithmetic::float32) {
    multiply_panels<float, float>(values, nullptr, depth, linear, activation, output);
    return;
  }
  thread_local AlignedVector<std::uint8_t> levels;
  levels.resize(std::max(levels.size(), rows * depth));
  AlignedVector<float> rotated(depth);
  // A scale for each token, so that a step's vector does not depend on its batch.
  std::vector<float> scales(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    scales[row] = quantize(values + row * depth, arithmetic, short_sums::least_input_scale, rotated,
                           &levels[row * depth]);
  }
  if (arithmetic == Arithmetic::int8) {
    multiply_panels<std::int32_t, std::int8_t>(levels.data(), scales.data(), depth, linear, activation,
                                               output);
  } else if constexpr (short_sums::built) {
    multiply_panels<std::int32_t, short_sums::Block>(levels.data(), scales.data(), depth, linear, activation,
                                                     output);
  }
}

}  // namespace libreward::cpu
