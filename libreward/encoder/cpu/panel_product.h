#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace libreward::cpu {

// The right side of a product is cut into panels of this many columns, each contiguous.
inline constexpr std::size_t panel_width = 64;
// The left side's rows come in multiples of this, and at most `max_product_rows` a call.
inline constexpr std::size_t row_multiple = 12;
inline constexpr std::size_t max_product_rows = 48;

constexpr std::size_t round_up(std::size_t value, std::size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

template <class T>
using AlignedVector = std::vector<T, boost::alignment::aligned_allocator<T, 64>>;

// Writes up to `panel_width` vectors of `depth` values, a multiple of 16, as the columns of a panel.
void pack_panel(std::span<const float* const> columns, std::size_t depth, float* panel);

// product[rows][panel_width] = left[rows][depth] * panel, on this thread. A row's bits do not depend on the
// other rows. The panel is [depth][panel_width].
void multiply(const float* left, std::size_t rows, std::size_t depth, const float* panel, float* product);
// Exact. The panel is [depth / 4][panel_width][4], and `depth` is a multiple of 128.
void multiply(const std::uint8_t* left, std::size_t rows, std::size_t depth, const std::int8_t* panel,
              std::int32_t* product);

// Whether the processor and this LibTorch have a fast form of the product above.
bool has_int8_dot_product();

}  // namespace libreward::cpu
