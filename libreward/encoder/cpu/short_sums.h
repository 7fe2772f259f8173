#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// int8 products for x86 processors with AVX2 and no 8-bit dot product that LibTorch can use. Widening each
// product costs as much as computing it, so sixteen are added in 16 bits first. The sums are exact, provided
// that both sides were rounded with at least the scales below.
namespace libreward::cpu::short_sums {

#ifdef __x86_64__
inline constexpr bool built = true;
#else
inline constexpr bool built = false;
#endif

// 32 weights of each of 16 outputs. A panel is four runs of depth / 32 blocks.
struct alignas(64) Block {
  static constexpr std::size_t outputs = 16;
  static constexpr std::size_t depth = 32;

  std::int16_t start[outputs][2];  // Cancels the inputs' 128, modulo 2^16.
  std::int8_t weights[depth / 4][outputs][4];
};

float least_input_scale(std::span<const float> inputs);
float least_weight_scale(std::span<const float> weights);

// Writes one output's weights, given as 128 + level, among the blocks of a whole matrix.
void pack(std::span<const std::uint8_t> levels, std::size_t output, Block* blocks);

// product[rows][panel_width] = (left[rows][depth] - 128) * panel. Defined only if `built`.
void multiply(const std::uint8_t* left, std::size_t rows, std::size_t depth, const Block* panel,
              std::int32_t* product);

}  // namespace libreward::cpu::short_sums
