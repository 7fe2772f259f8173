#include "encoder/cpu/kernels.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "encoder/cpu/panel_product.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "encoder/cpu/kernels.cpp"
#include <hwy/foreach_target.h>

#include "encoder/cpu/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace libreward::cpu::HWY_NAMESPACE {

void normalize_sum(const float* a, const float* b, const float* norm, float epsilon, std::size_t width,
                   float* out) {
  Vector sum = all(0);
  for (std::size_t i = 0; i < width; i += lanes) {
    const Vector value = hn::Add(load(a + i), load(b + i));
    store(value, out + i);
    sum = hn::Add(sum, value);
  }
  const Vector mean = all(sum_of(sum) / static_cast<float>(width));
  Vector squares = all(0);
  for (std::size_t i = 0; i < width; i += lanes) {
    const Vector centred = hn::Sub(load(out + i), mean);
    squares = hn::Add(squares, hn::Mul(centred, centred));
  }
  const Vector scale = all(1 / std::sqrt(sum_of(squares) / static_cast<float>(width) + epsilon));
  for (std::size_t i = 0; i < width; i += lanes) {
    store(hn::MulAdd(hn::Mul(hn::Sub(load(out + i), mean), scale), load(norm + i), load(norm + width + i)),
          out + i);
  }
}

void pool(const float* state, std::size_t rows, std::size_t width, float* vector) {
  Vector squares = all(0);
  for (std::size_t i = 0; i < width; i += lanes) {
    Vector sum = all(0);
    for (std::size_t row = 0; row < rows; ++row) sum = hn::Add(sum, load(state + row * width + i));
    store(sum, vector + i);
    squares = hn::MulAdd(sum, sum, squares);
  }
  const Vector scale = all(1 / std::max(std::sqrt(sum_of(squares)), 1e-12F));
  for (std::size_t i = 0; i < width; i += lanes) store(hn::Mul(load(vector + i), scale), vector + i);
}

// Reflects values about their mean's direction. Of four values that is a Hadamard transform.
template <std::size_t count>
HWY_INLINE void reflect(Vector* values, std::size_t stride) {
  Vector sum = values[0];
  for (std::size_t i = 1; i < count; ++i) sum = hn::Add(sum, values[i * stride]);
  for (std::size_t i = 0; i < count; ++i)
    values[i * stride] = hn::MulAdd(sum, all(-2.0F / count), values[i * stride]);
}

// Reflecting two values would only swap them.
template <>
HWY_INLINE void reflect<2>(Vector* values, std::size_t stride) {
  const Vector scale = all(std::numbers::sqrt2_v<float> / 2);
  const Vector sum = hn::Add(values[0], values[stride]);
  values[stride] = hn::Mul(hn::Sub(values[0], values[stride]), scale);
  values[0] = hn::Mul(sum, scale);
}

// Mixes each outer * inner channels that lie `stride` apart, and gives the largest size that results.
template <std::size_t outer, std::size_t inner>
HWY_INLINE float mix(const float* from, std::span<float> row, std::size_t stride) {
  constexpr std::size_t count = outer * inner;
  Vector largest[inner];
  for (Vector& value : largest) value = all(0);
  for (std::size_t block = 0; block < row.size(); block += count * stride) {
    for (std::size_t i = block; i < block + stride; i += lanes) {
      Vector values[count];
#pragma GCC unroll 16
      for (std::size_t j = 0; j < count; ++j) values[j] = load(from + i + j * stride);
      for (std::size_t j = 0; j < outer; ++j) reflect<inner>(values + j * inner, 1);
      if constexpr (outer > 1) {
        for (std::size_t j = 0; j < inner; ++j) reflect<outer>(values + j, inner);
      }
#pragma GCC unroll 16
      for (std::size_t j = 0; j < count; ++j) {
        store(values[j], &row[i + j * stride]);
        largest[j % inner] = hn::Max(largest[j % inner], hn::Abs(values[j]));
      }
    }
  }
  for (const Vector value : largest) largest[0] = hn::Max(largest[0], value);
  return max_of(largest[0]);
}

// Only channels a multiple of 16 apart are mixed, which takes no shuffle on any processor.
float rotate(const float* from, std::span<float> row) {
  const bool by_sixteen = row.size() % 256 == 0;
  const std::size_t rest = row.size() / (by_sixteen ? 256 : 128);
  const float largest = by_sixteen ? mix<4, 4>(from, row, 16 * rest) : mix<2, 4>(from, row, 16 * rest);
  if (rest % 12 == 0) return mix<3, 4>(row.data(), row, 16);
  if (rest % 3 == 0) return mix<1, 3>(row.data(), row, 16);
  return largest;
}

void round_to_levels(std::span<const float> values, float scale, std::uint8_t* levels) {
  const hn::Rebind<std::uint8_t, Floats> bytes;
  const hn::RebindToUnsigned<Floats> words;
  const Vector inverse = all(1 / scale);
  for (std::size_t i = 0; i < values.size(); i += lanes) {
    const Vector level = hn::MulAdd(load(&values[i]), inverse, all(rounding_shift + 128));
    hn::StoreU(hn::TruncateTo(bytes, hn::BitCast(words, level)), bytes, levels + i);
  }
}

// x Φ(x) = max(x, 0) - |x| Φ(-|x|), with log2 Φ fitted so that the result is within 1e-7.
HWY_INLINE Vector gelu(Vector x) {
  const Vector size = hn::Min(hn::Abs(x), all(6));
  const Vector tail = power_of_two(polynomial(size, 3.17719759e-05F, -0.00075688853F, 0.00803687667F,
                                              -0.0533372362F, -0.458834472F, -1.15117705F, -0.999996336F));
  return hn::NegMulAdd(size, tail, hn::Max(x, all(0)));
}

HWY_INLINE Vector tanh_gelu(Vector x) {
  constexpr float slope = -2.3022082F;  // -2 sqrt(2 / pi) log2(e)
  const Vector exponent = hn::Mul(x, polynomial(hn::Mul(x, x), slope * 0.044715F, slope));
  return hn::Div(x, hn::Add(all(1), power_of_two(hn::Clamp(exponent, all(-60), all(60)))));
}

template <Activation activation, class Sum>
HWY_INLINE void finish_as(const Sum* sums, std::size_t rows, const Epilogue epilogue) {
  const std::size_t fetch_per_row = epilogue.upcoming.size() / rows;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t byte = 0; byte < fetch_per_row; byte += 64) {
      __builtin_prefetch(&epilogue.upcoming[row * fetch_per_row + byte], 0, 2);
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < panel_width; i += lanes) {
      Vector value = load(epilogue.bias + i);
      if constexpr (std::is_integral_v<Sum>) {
        const Vector sum = hn::ConvertTo(Floats(), hn::LoadU(Ints(), sums + row * panel_width + i));
        value = hn::MulAdd(hn::Sub(sum, load(epilogue.column_offsets + i)),
                           hn::Mul(load(epilogue.column_scales + i), all(epilogue.row_scales[row])), value);
      } else {
        value = hn::Add(value, load(sums + row * panel_width + i));
      }
      if constexpr (activation == Activation::gelu) value = gelu(value);
      if constexpr (activation == Activation::tanh_gelu) value = tanh_gelu(value);
      store(value, epilogue.output + row * epilogue.output_stride + i);
    }
  }
}

template <class Sum>
HWY_INLINE void finish_any(const Sum* sums, std::size_t rows, const Epilogue& epilogue) {
  if (epilogue.activation == Activation::none) finish_as<Activation::none>(sums, rows, epilogue);
  if (epilogue.activation == Activation::gelu) finish_as<Activation::gelu>(sums, rows, epilogue);
  if (epilogue.activation == Activation::tanh_gelu) finish_as<Activation::tanh_gelu>(sums, rows, epilogue);
}

void finish_floats(const float* sums, std::size_t rows, const Epilogue& epilogue) {
  finish_any(sums, rows, epilogue);
}

void finish_integers(const std::int32_t* sums, std::size_t rows, const Epilogue& epilogue) {
  finish_any(sums, rows, epilogue);
}

void to_float16(std::span<const float> values, void* halves) {
  const hn::Rebind<hwy::float16_t, Floats> narrow;
  for (std::size_t i = 0; i < values.size(); i += lanes) {
    hn::StoreU(hn::DemoteTo(narrow, load(&values[i])), narrow, static_cast<hwy::float16_t*>(halves) + i);
  }
}

void round_to_float16(std::span<float> values) {
  const hn::Rebind<hwy::float16_t, Floats> narrow;
  for (std::size_t i = 0; i < values.size(); i += lanes) {
    store(hn::PromoteTo(Floats(), hn::DemoteTo(narrow, load(&values[i]))), &values[i]);
  }
}

}  // namespace libreward::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace libreward::cpu {

HWY_EXPORT(normalize_sum);
HWY_EXPORT(pool);
HWY_EXPORT(rotate);
HWY_EXPORT(round_to_levels);
HWY_EXPORT(finish_floats);
HWY_EXPORT(finish_integers);
HWY_EXPORT(to_float16);
HWY_EXPORT(round_to_float16);

void normalize_sum(const float* a, const float* b, const float* norm, float epsilon, std::size_t width,
                   float* out) {
  HWY_DYNAMIC_DISPATCH(normalize_sum)(a, b, norm, epsilon, width, out);
}

void pool(const float* state, std::size_t rows, std::size_t width, float* vector) {
  HWY_DYNAMIC_DISPATCH(pool)(state, rows, width, vector);
}

float rotate(const float* row, std::span<float> rotated) {
  return HWY_DYNAMIC_DISPATCH(rotate)(row, rotated);
}

void round_to_levels(std::span<const float> values, float scale, std::uint8_t* levels) {
  HWY_DYNAMIC_DISPATCH(round_to_levels)(values, scale, levels);
}

void finish(const float* sums, std::size_t rows, const Epilogue& epilogue) {
  HWY_DYNAMIC_DISPATCH(finish_floats)(sums, rows, epilogue);
}

void finish(const std::int32_t* sums, std::size_t rows, const Epilogue& epilogue) {
  HWY_DYNAMIC_DISPATCH(finish_integers)(sums, rows, epilogue);
}

void to_float16(std::span<const float> values, void* halves) {
  HWY_DYNAMIC_DISPATCH(to_float16)(values, halves);
}

void round_to_float16(std::span<float> values) { HWY_DYNAMIC_DISPATCH(round_to_float16)(values); }

}  // namespace libreward::cpu
#endif
