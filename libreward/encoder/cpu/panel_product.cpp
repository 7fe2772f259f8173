// oneDNN's micro-kernels, through LibTorch, where they exist; our own on the same layouts where they do not.

#include "encoder/cpu/panel_product.h"

#include <ATen/Context.h>
#include <ATen/native/CPUBlas.h>

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "encoder/cpu/panel_product.cpp"
#include <hwy/foreach_target.h>

#include "encoder/cpu/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace libreward::cpu::HWY_NAMESPACE {

void multiply_floats(const float* left, std::size_t rows, std::size_t depth, const float* panel,
                     float* product) {
  // A slice of the panel stays in the first-level cache while all rows pass by it.
  constexpr std::size_t slice = 64;
  std::fill_n(product, rows * panel_width, 0.0F);
  for (std::size_t k = 0; k < depth; k += slice) {
    for (std::size_t row = 0; row < rows; row += 6) {
      for (std::size_t column = 0; column < panel_width; column += block_vectors * lanes) {
        block_product<6, block_vectors, /*accumulate=*/true>(
            {left + row * depth + k, depth, 1}, panel + k * panel_width + column, panel_width,
            std::min(slice, depth - k), product + row * panel_width + column, panel_width);
      }
    }
  }
}

constexpr std::size_t integer_depth = 128;

// Adds four rows of `integer_depth` to their sums, of which each column has two.
HWY_INLINE void add_integer_block(const std::int16_t (&left)[4][integer_depth], const std::int8_t* panel,
                                  std::int32_t (&sums)[4][2 * panel_width]) {
#if HWY_TARGET == HWY_SCALAR
  for (std::size_t r = 0; r < 4; ++r) {
    for (std::size_t i = 0; i < integer_depth * panel_width; ++i) {
      sums[r][i / 2 % (2 * panel_width)] += left[r][i / (4 * panel_width) * 4 + i % 4] * panel[i];
    }
  }
#else
  const hn::ScalableTag<std::int16_t> shorts;
  const hn::Rebind<std::int8_t, decltype(shorts)> bytes;
  for (std::size_t pair = 0; pair < 2 * panel_width; pair += 2 * lanes) {
    hn::Vec<Ints> even[4][2];
    hn::Vec<Ints> odd[4][2];
    for (std::size_t i = 0; i < 8; ++i) even[i / 2][i % 2] = odd[i / 2][i % 2] = hn::Zero(Ints());
    for (std::size_t k = 0; k < integer_depth; k += 4) {
      for (std::size_t r = 0; r < 4; ++r) {
        std::int64_t four = 0;
        std::memcpy(&four, &left[r][k], sizeof four);
        const auto inputs = hn::BitCast(shorts, hn::Set(hn::ScalableTag<std::int64_t>(), four));
        for (std::size_t v = 0; v < 2; ++v) {
          const auto weights =
              hn::PromoteTo(shorts, hn::LoadU(bytes, panel + k * panel_width + 2 * (pair + v * lanes)));
          even[r][v] = hn::ReorderWidenMulAccumulate(Ints(), inputs, weights, even[r][v], odd[r][v]);
        }
      }
    }
    for (std::size_t r = 0; r < 4; ++r) {
      for (std::size_t v = 0; v < 2; ++v) {
        std::int32_t* const sum = &sums[r][pair + v * lanes];
        hn::StoreU(hn::Add(hn::LoadU(Ints(), sum), hn::RearrangeToOddPlusEven(even[r][v], odd[r][v])), Ints(),
                   sum);
      }
    }
  }
#endif
}

// Widens to 16 bits first, which any processor can multiply exactly.
void multiply_integers(const std::uint8_t* left, std::size_t rows, std::size_t depth,
                       const std::int8_t* panel, std::int32_t* product) {
  for (std::size_t row = 0; row < rows; row += 4) {
    std::int32_t sums[4][2 * panel_width] = {};
    for (std::size_t k = 0; k < depth; k += integer_depth) {
      std::int16_t widened[4][integer_depth];
      for (std::size_t r = 0; r < 4; ++r)
        std::copy_n(left + (row + r) * depth + k, integer_depth, widened[r]);
      add_integer_block(widened, panel + k * panel_width, sums);
    }
    for (std::size_t r = 0; r < 4; ++r) {
      for (std::size_t column = 0; column < panel_width; ++column) {
        product[(row + r) * panel_width + column] = sums[r][2 * column] + sums[r][2 * column + 1];
      }
    }
  }
}

}  // namespace libreward::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace libreward::cpu {
namespace {

HWY_EXPORT(multiply_floats);
HWY_EXPORT(multiply_integers);

template <class Left, class Right, class Sum>
void multiply_on_onednn(const Left* left, std::size_t rows, std::size_t depth, const Right* panel,
                        Sum* product) {
  constexpr bool interleaved = std::is_integral_v<Left>;
  const auto k = static_cast<std::int64_t>(depth);
  // Two shapes only, as oneDNN generates code for each.
  const std::size_t block = rows == max_product_rows ? max_product_rows : row_multiple;
  for (std::size_t row = 0; row < rows; row += block) {
    at::native::cpublas::brgemm(static_cast<std::int64_t>(block), panel_width, k, k, panel_width, panel_width,
                                false, left + row * depth, panel, product + row * panel_width, interleaved);
  }
  at::native::cpublas::brgemm_release(interleaved);
}

// The host may switch oneDNN off at any time. Both paths give the same bits, so that costs only speed.
// With AVX2 alone, ours are the faster.
bool onednn_enabled() {
  static const bool built_for_this_processor = at::hasMKLDNN() && (hwy::SupportedTargets() & HWY_AVX3) != 0;
  return built_for_this_processor && at::globalContext().userEnabledMkldnn();
}

// LibTorch has no query for it, and which instruction sets it accepts changes between releases.
bool onednn_has_int8() {
  static const bool works = [] {
    const std::uint8_t left[row_multiple * 256] = {255, 255, 255, 255};
    const std::int8_t panel[256 * panel_width] = {127, 127, 127, 127};
    std::int32_t product[row_multiple * panel_width];
    try {
      multiply_on_onednn(left, row_multiple, 256, panel, product);
    } catch (const std::exception&) {
      return false;
    }
    return product[0] == 4 * 255 * 127;
  }();
  return works;
}

}  // namespace

bool has_int8_dot_product() {
#ifdef __x86_64__
  // With oneDNN switched off LibTorch cannot be asked, so the processor alone decides.
  return __builtin_cpu_supports("avx512vnni") && (!onednn_enabled() || onednn_has_int8());
#else
  return false;
#endif
}

void pack_panel(std::span<const float* const> columns, std::size_t depth, float* panel) {
  for (std::size_t first = 0; first < depth; first += 16) {
    for (std::size_t column = 0; column < columns.size(); ++column) {
      for (std::size_t k = first; k < first + 16; ++k) panel[k * panel_width + column] = columns[column][k];
    }
  }
}

void multiply(const float* left, std::size_t rows, std::size_t depth, const float* panel, float* product) {
  if (onednn_enabled()) return multiply_on_onednn(left, rows, depth, panel, product);
  HWY_DYNAMIC_DISPATCH(multiply_floats)(left, rows, depth, panel, product);
}

void multiply(const std::uint8_t* left, std::size_t rows, std::size_t depth, const std::int8_t* panel,
              std::int32_t* product) {
  if (onednn_enabled() && onednn_has_int8()) return multiply_on_onednn(left, rows, depth, panel, product);
  HWY_DYNAMIC_DISPATCH(multiply_integers)(left, rows, depth, panel, product);
}

}  // namespace libreward::cpu
#endif
