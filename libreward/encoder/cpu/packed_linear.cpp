#include "encoder/cpu/packed_linear.h"

#include <ATen/ops/empty.h>

#include <cstring>
#include <numeric>
#include <vector>

#include "encoder/cpu/panel_product.h"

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

// The terms are the biases, then the scales, then the offsets.
PreparedLinear pack_integers(LinearWeights linear, std::size_t outputs, std::size_t depth) {
  const at::Tensor packed = at::empty({std::ssize(linear.weight)}, at::kChar);
  std::vector<float> terms = std::move(linear.bias);
  terms.resize(3 * outputs);
  AlignedVector<float> rotated(depth);
  std::vector<std::uint8_t> levels(depth);
  for (std::size_t output = 0; output < outputs; ++output) {
    terms[outputs + output] = quantize(&linear.weight[output * depth], rotated, levels.data());
    const int sum = std::accumulate(levels.begin(), levels.end(), -128 * static_cast<int>(depth));
    terms[2 * outputs + output] = static_cast<float>(128 * sum);
    const std::size_t column = output % panel_width;
    std::int8_t* const panel = packed.data_ptr<std::int8_t>() + (output - column) * depth;
    for (std::size_t k = 0; k < depth; k += 4) {
      std::uint32_t four = 0;
      std::memcpy(&four, &levels[k], 4);
      four ^= 0x80808080U;  // Subtracts 128 from each.
      std::memcpy(panel + k * panel_width + 4 * column, &four, 4);
    }
  }
  return {packed, as_tensor(std::move(terms))};
}

// A panel stays in cache while all rows pass by it, and each block's sums are finished while they are hot.
template <class Sum, class Left, class Right>
void multiply_panels(const Left* left, const float* row_scales, std::size_t depth, const Right* panels,
                     const float* terms, Activation activation, const at::Tensor& output) {
  const auto rows = static_cast<std::size_t>(output.size(0));
  const auto outputs = static_cast<std::size_t>(output.size(1));
  float* const values = output.data_ptr<float>();
  const std::size_t blocks = round_up(rows, max_product_rows) / max_product_rows;
  alignas(64) Sum sums[max_product_rows * panel_width];
  for (std::size_t column = 0; column < outputs; column += panel_width) {
    const Right* const panel = panels + column * depth;
    const bool fetch_ahead = std::is_integral_v<Sum> && column + panel_width < outputs;
    const auto next =
        std::as_bytes(std::span(panel + panel_width * depth, fetch_ahead ? panel_width * depth : 0));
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

PreparedLinear pack_linear(LinearWeights linear, bool as_int8) {
  const std::size_t outputs = linear.bias.size();
  const std::size_t depth = linear.weight.size() / outputs;
  return (as_int8 ? pack_integers : pack_floats)(std::move(linear), outputs, depth);
}

void apply_linear(const at::Tensor& input, const PreparedLinear& linear, Activation activation,
                  const at::Tensor& output) {
  const auto rows = static_cast<std::size_t>(input.size(0));
  const auto depth = static_cast<std::size_t>(input.size(1));
  const float* const values = input.const_data_ptr<float>();
  const float* const terms = linear.terms.const_data_ptr<float>();
  if (linear.weight.scalar_type() == at::kFloat) {
    multiply_panels<float>(values, nullptr, depth, linear.weight.const_data_ptr<float>(), terms, activation,
                           output);
    return;
  }
  thread_local AlignedVector<std::uint8_t> levels;
  levels.resize(std::max(levels.size(), rows * depth));
  AlignedVector<float> rotated(depth);
  // A scale for each token, so that a step's vector does not depend on its batch.
  std::vector<float> scales(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    scales[row] = quantize(values + row * depth, rotated, &levels[row * depth]);
  }
  multiply_panels<std::int32_t>(levels.data(), scales.data(), depth,
                                linear.weight.const_data_ptr<std::int8_t>(), terms, activation, output);
}

}  // namespace libreward::cpu
