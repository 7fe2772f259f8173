// Pieces that several kernels share. Highway includes this once for each instruction set.
#if defined(LIBREWARD_ENCODER_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LIBREWARD_ENCODER_SIMD_INL
#undef LIBREWARD_ENCODER_SIMD_INL
#else
#define LIBREWARD_ENCODER_SIMD_INL
#endif

#include <hwy/highway.h>

#include <cstddef>

HWY_BEFORE_NAMESPACE();
namespace libreward::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Ints = hn::ScalableTag<std::int32_t>;
using Vector = hn::Vec<Floats>;
inline constexpr std::size_t lanes = hn::MaxLanes(Floats());

HWY_INLINE Vector all(float value) { return hn::Set(Floats(), value); }
HWY_INLINE Vector load(const float* from) { return hn::LoadU(Floats(), from); }
HWY_INLINE void store(Vector values, float* to) { hn::StoreU(values, Floats(), to); }
HWY_INLINE float sum_of(Vector values) { return hn::GetLane(hn::SumOfLanes(Floats(), values)); }
HWY_INLINE float max_of(Vector values) { return hn::GetLane(hn::MaxOfLanes(Floats(), values)); }

// Highest power first.
template <class... Rest>
HWY_INLINE Vector polynomial(Vector x, float first, Rest... rest) {
  Vector value = all(first);
  ((value = hn::MulAdd(value, x, all(rest))), ...);
  return value;
}

// Adding this leaves a float's nearest integer in its low bits.
inline constexpr float rounding_shift = 0x1.8p23F;

// 2^x for x in [-100, 100], within 2e-7 of its size.
HWY_INLINE Vector power_of_two(Vector x) {
  const Vector shifted = hn::Add(x, all(rounding_shift));
  const Vector fraction = hn::Sub(x, hn::Sub(shifted, all(rounding_shift)));
  const Vector mantissa = polynomial(fraction, 0.0013276492F, 0.00967554913F, 0.0555071329F, 0.240221196F,
                                     0.693146967F, 1.00000007F);
  return hn::BitCast(Floats(),
                     hn::Add(hn::BitCast(Ints(), mantissa), hn::ShiftLeft<23>(hn::BitCast(Ints(), shifted))));
}

// How many vectors wide a block of up to six rows can be and stay in registers.
inline constexpr std::size_t block_vectors = HWY_ARCH_X86 && lanes < 16 ? 2 : 4;

struct Strided {
  const float* values;
  std::size_t row_stride;
  std::size_t depth_stride;
};

// c = a * b, or c += a * b, for a block that stays in registers. Each sum runs in order of depth.
template <std::size_t rows, std::size_t vectors, bool accumulate = false>
HWY_INLINE void block_product(Strided a, const float* b, std::size_t b_stride, std::size_t depth, float* c,
                              std::size_t c_stride) {
  Vector sums[rows][vectors];
  for (std::size_t r = 0; r < rows; ++r) {
    for (std::size_t v = 0; v < vectors; ++v)
      sums[r][v] = accumulate ? load(c + r * c_stride + v * lanes) : all(0);
  }
  for (std::size_t k = 0; k < depth; ++k) {
    for (std::size_t r = 0; r < rows; ++r) {
      const Vector factor = all(a.values[r * a.row_stride + k * a.depth_stride]);
      for (std::size_t v = 0; v < vectors; ++v) {
        sums[r][v] = hn::MulAdd(factor, load(b + k * b_stride + v * lanes), sums[r][v]);
      }
    }
  }
  for (std::size_t r = 0; r < rows; ++r) {
    for (std::size_t v = 0; v < vectors; ++v) store(sums[r][v], c + r * c_stride + v * lanes);
  }
}

}  // namespace libreward::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
