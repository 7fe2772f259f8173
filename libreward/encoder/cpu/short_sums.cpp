#include "encoder/cpu/short_sums.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "encoder/cpu/panel_product.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace libreward::cpu::short_sums {
namespace {

// One 16-bit sum takes a group: the first two of every four values in a block, or the last two. By
// Cauchy-Schwarz it is at most the product of the groups' lengths, to each of which rounding adds up to 2.
// Weights get the smaller share, as their pairs already hold them to about that.
constexpr float longest_input_group = 210;
constexpr float longest_weight_group = 152;
static_assert((longest_input_group + 2) * (longest_weight_group + 2) < 32767);

// The instruction saturates unless 255 times a pair's sum fits. Rounding adds up to 1.
constexpr float largest_weight_pair = 127;

float longest_group(std::span<const float> row) {
  using Four = float __attribute__((vector_size(16)));
  Four largest = {};
  for (std::size_t block = 0; block < row.size(); block += Block::depth) {
    Four squares = {};
    for (std::size_t i = block; i < block + Block::depth; i += 4) {
      Four values;
      std::memcpy(&values, &row[i], sizeof values);
      squares += values * values;
    }
    squares += Four{squares[1], squares[0], squares[3], squares[2]};
    largest = squares > largest ? squares : largest;
  }
  return std::sqrt(std::max(largest[0], largest[2]));
}

}  // namespace

float least_input_scale(std::span<const float> inputs) { return longest_group(inputs) / longest_input_group; }

float least_weight_scale(std::span<const float> weights) {
  float pair = 0;
  for (std::size_t i = 0; i < weights.size(); i += 2)
    pair = std::max(pair, std::abs(weights[i] + weights[i + 1]));
  return std::max(pair / largest_weight_pair, longest_group(weights) / longest_weight_group);
}

void pack(std::span<const std::uint8_t> levels, std::size_t output, Block* blocks) {
  const std::size_t column = output % Block::outputs;
  Block* block = blocks + output / Block::outputs * (levels.size() / Block::depth);
  for (std::size_t first = 0; first < levels.size(); first += Block::depth, ++block) {
    int sums[2] = {};
#pragma GCC unroll 32
    for (std::size_t k = 0; k < Block::depth; ++k) {
      const int weight = levels[first + k] - 128;
      block->weights[k / 4][column][k % 4] = static_cast<std::int8_t>(weight);
      sums[k / 2 % 2] += weight;
    }
    for (const int group : {0, 1})
      block->start[column][group] = static_cast<std::int16_t>(-128 * sums[group]);
  }
}

#ifdef __x86_64__
namespace {

constexpr std::size_t block_rows = 6;
static_assert(row_multiple % block_rows == 0);

// In intrinsics, as Debian 12's Highway lacks this multiply-add.
[[gnu::target("avx2")]] void multiply_blocks(const std::uint8_t* left, std::size_t depth, const Block* block,
                                             std::int32_t* product) {
  __m256i totals[block_rows][2] = {};
  for (std::size_t first = 0; first < depth; first += Block::depth, ++block) {
    __m256i sums[block_rows][2];
#pragma GCC unroll 12
    for (std::size_t i = 0; i < 2 * block_rows; ++i) {
      sums[i / 2][i % 2] = reinterpret_cast<const __m256i*>(block->start)[i % 2];
    }
#pragma GCC unroll 8
    for (std::size_t k = 0; k < Block::depth; k += 4) {
      const auto* const weights = reinterpret_cast<const __m256i*>(block->weights[k / 4]);
#pragma GCC unroll 6
      for (std::size_t r = 0; r < block_rows; ++r) {
        std::int32_t four = 0;
        std::memcpy(&four, left + r * depth + first + k, sizeof four);
        const __m256i inputs = _mm256_set1_epi32(four);
        for (std::size_t v = 0; v < 2; ++v) {
          sums[r][v] = _mm256_add_epi16(sums[r][v], _mm256_maddubs_epi16(inputs, weights[v]));
          // Or the compiler regroups the additions, and runs out of registers.
          asm("" : "+x"(sums[r][v]));
        }
      }
    }
#pragma GCC unroll 12
    for (std::size_t i = 0; i < 2 * block_rows; ++i) {
      __m256i& total = totals[i / 2][i % 2];
      total = _mm256_add_epi32(total, _mm256_madd_epi16(sums[i / 2][i % 2], _mm256_set1_epi16(1)));
    }
  }
  for (std::size_t r = 0; r < block_rows; ++r)
    std::memcpy(product + r * panel_width, totals[r], sizeof totals[r]);
}

}  // namespace

void multiply(const std::uint8_t* left, std::size_t rows, std::size_t depth, const Block* panel,
              std::int32_t* product) {
  for (std::size_t column = 0; column < panel_width;
       column += Block::outputs, panel += depth / Block::depth) {
    for (std::size_t row = 0; row < rows; row += block_rows) {
      multiply_blocks(left + row * depth, depth, panel, product + row * panel_width + column);
    }
  }
}
#endif

}  // namespace libreward::cpu::short_sums
