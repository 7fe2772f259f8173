#include "encoder/cpu/attention.h"

#include <algorithm>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "encoder/cpu/attention.cpp"
#include <hwy/foreach_target.h>

#include "encoder/cpu/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace libreward::cpu::HWY_NAMESPACE {

constexpr std::size_t max_length = 512;
constexpr std::size_t key_rows = attention_overrun + 1;

// Scores have a row for each key and a lane for each query, so a softmax never reduces across lanes.
HWY_INLINE void softmax(float* scores, std::size_t length, const float* reversed_bias) {
  Vector peak = all(-3e38F);
  for (std::size_t key = 0; key < length; ++key) {
    const Vector score = hn::Add(load(scores + key * lanes), load(reversed_bias - key));
    store(score, scores + key * lanes);
    peak = hn::Max(peak, score);
  }
  Vector total = all(0);
  for (std::size_t key = 0; key < length; ++key) {
    const Vector exponent =
        hn::Mul(hn::Sub(load(scores + key * lanes), peak), all(std::numbers::log2e_v<float>));
    // The floor keeps later products from going subnormal, which is slow.
    const Vector weight = power_of_two(hn::Max(exponent, all(-60)));
    store(weight, scores + key * lanes);
    total = hn::Add(total, weight);
  }
  const Vector inverse = hn::Div(all(1), total);
  for (std::size_t key = 0; key < length; ++key) {
    store(hn::Mul(load(scores + key * lanes), inverse), scores + key * lanes);
  }
}

// Gives each of `count` rows a lane. The lanes beyond them repeat the last row.
template <std::size_t head_width>
HWY_INLINE void transpose(const float* rows, std::size_t stride, std::size_t count, float* columns) {
  for (std::size_t first = 0; first < head_width; first += lanes) {
    Vector block[lanes];
    for (std::size_t i = 0; i < lanes; ++i) block[i] = load(rows + std::min(i, count - 1) * stride + first);
#if HWY_TARGET != HWY_SCALAR
#pragma GCC unroll 4
    for (std::size_t round = 1; round < lanes; round *= 2) {
      Vector next[lanes];
#pragma GCC unroll 8
      for (std::size_t i = 0; i < lanes / 2; ++i) {
        next[i] = hn::ConcatEven(Floats(), block[2 * i + 1], block[2 * i]);
        next[i + lanes / 2] = hn::ConcatOdd(Floats(), block[2 * i + 1], block[2 * i]);
      }
#pragma GCC unroll 16
      for (std::size_t i = 0; i < lanes; ++i) block[i] = next[i];
    }
#endif
    for (std::size_t i = 0; i < lanes; ++i) store(block[i], columns + (first + i) * lanes);
  }
}

template <std::size_t head_width>
void attend_heads(const float* qkv, std::size_t length, std::size_t width, const float* bias,
                  std::size_t max_tokens, float* context) {
  constexpr std::size_t vectors = std::min(block_vectors, head_width / lanes);
  constexpr std::size_t rows = std::min(4 * block_vectors / vectors, lanes);
  static_assert(rows - 1 <= attention_overrun);
  const std::size_t stride = 3 * width;
  HWY_ALIGN float queries[head_width * lanes];
  HWY_ALIGN float scores[(max_length + key_rows) * lanes];
  HWY_ALIGN float reversed_bias[2 * max_length + lanes];
  std::fill_n(reversed_bias + 2 * length - 1, lanes, 0.0F);
  for (std::size_t column = 0; column < width; column += head_width) {
    const float* const centre = bias + (2 * (column / head_width) + 1) * max_tokens;
    std::reverse_copy(centre - (length - 1), centre + length, reversed_bias);
    for (std::size_t first = 0; first < length; first += lanes) {
      const std::size_t count = std::min(lanes, length - first);
      transpose<head_width>(qkv + first * stride + column, stride, count, queries);
      for (std::size_t key = 0; key < length; key += key_rows) {
        block_product<key_rows, 1>({qkv + key * stride + width + column, stride, 1}, queries, lanes,
                                   head_width, scores + key * lanes, lanes);
      }
      softmax(scores, length, reversed_bias + (length - 1) + first);
      for (std::size_t query = 0; query < count; query += rows) {
        for (std::size_t i = column; i < column + head_width; i += vectors * lanes) {
          block_product<rows, vectors>({scores + query, 1, lanes}, qkv + 2 * width + i, stride, length,
                                       context + (first + query) * width + i, width);
        }
      }
    }
  }
}

void attend(const float* qkv, std::size_t length, std::size_t width, std::size_t head_width,
            const float* bias, std::size_t max_tokens, float* context) {
  (head_width == 32 ? attend_heads<32> : attend_heads<64>)(qkv, length, width, bias, max_tokens, context);
}

}  // namespace libreward::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace libreward::cpu {

HWY_EXPORT(attend);

void attend(const float* qkv, std::size_t length, std::size_t width, std::size_t head_width,
            const float* bias, std::size_t max_tokens, float* context) {
  HWY_DYNAMIC_DISPATCH(attend)(qkv, length, width, head_width, bias, max_tokens, context);
}

}  // namespace libreward::cpu
#endif
