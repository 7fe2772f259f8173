#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// The passes between matrix products. Every width is a multiple of 64.
namespace libreward::cpu {

// out = LayerNorm(a + b); `norm` holds the gains, then the offsets. `out` may be `a`.
void normalize_sum(const float* a, const float* b, const float* norm, float epsilon, std::size_t width,
                   float* out);

// The sum of `rows` rows, scaled to unit length.
void pool(const float* state, std::size_t rows, std::size_t width, float* vector);

// Rotates a row of a multiple of 128 values, and gives the largest size that results. This spreads the few
// huge channels of a trained network over all the others, which would otherwise round to nearly nothing.
// Inputs and weights get the same rotation, so their products stay as they were.
float rotate(const float* row, std::span<float> rotated);

// Rounds to 128 + value / scale.
void round_to_levels(std::span<const float> values, float scale, std::uint8_t* levels);

// The tanh form is what cuBLAS fuses.
enum class Activation { none, gelu, tanh_gelu };

// What turns a block of a panel's sums into a layer's outputs.
struct Epilogue {
  const float* bias;
  const float* column_scales;   // For integer sums only, like the next two.
  const float* column_offsets;  // What the inputs' 128 adds to each sum.
  const float* row_scales;
  Activation activation;
  float* output;
  std::size_t output_stride;
  std::span<const std::byte> upcoming;  // Weights to fetch from memory meanwhile.
};

void finish(const float* sums, std::size_t rows, const Epilogue& epilogue);
void finish(const std::int32_t* sums, std::size_t rows, const Epilogue& epilogue);

void to_float16(std::span<const float> values, void* halves);
void round_to_float16(std::span<float> values);

}  // namespace libreward::cpu
