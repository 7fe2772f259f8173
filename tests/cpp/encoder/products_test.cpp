#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

#include "encoder/cpu/kernels.h"
#include "encoder/cpu/panel_product.h"
#include "encoder/cpu/short_sums.h"

namespace libreward::cpu {
namespace {

constexpr std::size_t depth = 768;
constexpr std::size_t rows = max_product_rows;

using Matrix = std::vector<std::vector<float>>;
using Levels = std::vector<std::uint8_t>;

// Rows that push a sum to either limit, from a lone pair in each block to a full block; then random ones.
Matrix extreme_rows(std::size_t count) {
  Matrix matrix(count, std::vector<float>(depth));
  std::mt19937 random(count);
  std::normal_distribution<float> normal;
  for (std::size_t row = 0; row < count; ++row) {
    const std::size_t filled = row / 2 + 1;
    for (std::size_t k = 0; k < depth; ++k) {
      const bool in_use = k % 32 < 2 * filled;
      matrix[row][k] =
          filled > 16 ? normal(random) : static_cast<float>(in_use) * (row % 2 == 0 ? 1.0F : -1.0F);
    }
  }
  return matrix;
}

Levels levels_of(const Matrix& matrix, const std::function<float(std::span<const float>)>& least_scale) {
  Levels levels(matrix.size() * depth);
  for (std::size_t row = 0; row < matrix.size(); ++row) {
    const float largest =
        std::abs(std::ranges::max(matrix[row], {}, [](float value) { return std::abs(value); }));
    round_to_levels(matrix[row], std::max(largest / 127, least_scale(matrix[row])), &levels[row * depth]);
  }
  return levels;
}

std::vector<std::int32_t> plain_product(const Levels& inputs, int zero, const Levels& weights) {
  std::vector<std::int32_t> product(rows * panel_width);
  for (std::size_t i = 0; i < product.size(); ++i) {
    for (std::size_t k = 0; k < depth; ++k) {
      product[i] +=
          (inputs[i / panel_width * depth + k] - zero) * (weights[i % panel_width * depth + k] - 128);
    }
  }
  return product;
}

float any_scale(std::span<const float> /*row*/) { return 0; }

TEST(Products, Int8IsExactOverItsWholeRange) {
  const Levels inputs = levels_of(extreme_rows(rows), any_scale);
  const Levels weights = levels_of(extreme_rows(panel_width), any_scale);
  std::vector<std::int8_t> panel(depth * panel_width);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const std::size_t k = i % depth;
    panel[(k / 4 * panel_width + i / depth) * 4 + k % 4] = static_cast<std::int8_t>(weights[i] - 128);
  }
  std::vector<std::int32_t> product(rows * panel_width);
  multiply(inputs.data(), rows, depth, panel.data(), product.data());
  EXPECT_EQ(product, plain_product(inputs, 0, weights));
}

#ifdef __x86_64__
bool short_sums_are_exact(const Levels& inputs, const Levels& weights) {
  std::vector<short_sums::Block> blocks(panel_width / short_sums::Block::outputs * depth /
                                        short_sums::Block::depth);
  for (std::size_t output = 0; output < panel_width; ++output) {
    short_sums::pack(std::span(weights).subspan(output * depth, depth), output, blocks.data());
  }
  std::vector<std::int32_t> product(rows * panel_width);
  short_sums::multiply(inputs.data(), rows, depth, blocks.data(), product.data());
  return product == plain_product(inputs, 128, weights);
}

TEST(Products, ShortSumsAreExactWithBothLeastScalesAndOnlyThen) {
  if ((hwy::SupportedTargets() & HWY_AVX2) == 0) GTEST_SKIP() << "needs AVX2";
  const Matrix inputs = extreme_rows(rows);
  const Matrix weights = extreme_rows(panel_width);
  const Levels safe_inputs = levels_of(inputs, short_sums::least_input_scale);
  const Levels safe_weights = levels_of(weights, short_sums::least_weight_scale);
  EXPECT_TRUE(short_sums_are_exact(safe_inputs, safe_weights));
  EXPECT_FALSE(short_sums_are_exact(levels_of(inputs, any_scale), safe_weights));
  EXPECT_FALSE(short_sums_are_exact(safe_inputs, levels_of(weights, any_scale)));
}
#endif

// oneDNN's kernels and ours must both give these bits.
TEST(Products, Float32IsOneChainOfFusedMultiplyAdds) {
  if (HWY_ARCH_X86 && (hwy::SupportedTargets() & HWY_AVX2) == 0) GTEST_SKIP() << "needs fused multiply-adds";
  const Matrix inputs = extreme_rows(rows);
  const Matrix weights = extreme_rows(panel_width);
  std::vector<float> left;
  for (const auto& row : inputs) left.insert(left.end(), row.begin(), row.end());
  std::vector<const float*> columns;
  for (const auto& row : weights) columns.push_back(row.data());
  std::vector<float> panel(depth * panel_width);
  pack_panel(columns, depth, panel.data());

  std::vector<float> product(rows * panel_width, NAN);
  multiply(left.data(), rows, depth, panel.data(), product.data());
  std::vector<float> expected(rows * panel_width);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    for (std::size_t k = 0; k < depth; ++k) {
      expected[i] = std::fma(inputs[i / panel_width][k], weights[i % panel_width][k], expected[i]);
    }
  }
  EXPECT_EQ(product, expected);
}

}  // namespace
}  // namespace libreward::cpu
