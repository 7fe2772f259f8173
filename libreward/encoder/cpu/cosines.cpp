#include <algorithm>

#include "encoder/cpu/panel_product.h"
#include "encoder/torch_module.h"

namespace libreward {

using cpu::max_product_rows;
using cpu::panel_width;

// With `mirror`, only blocks that reach the diagonal or lie below it are multiplied.
std::vector<float> cosines(UnitVectors rows, UnitVectors columns, std::size_t width, bool mirror) {
  std::vector<float> matrix(rows.size() * columns.size());
  cpu::AlignedVector<float> panels(cpu::round_up(columns.size(), panel_width) * width);
  for (std::size_t column = 0; column < columns.size(); column += panel_width) {
    cpu::pack_panel(columns.subspan(column, std::min(panel_width, columns.size() - column)), width,
                    &panels[column * width]);
  }
  cpu::AlignedVector<float> left(max_product_rows * width);
  alignas(64) float block[max_product_rows][panel_width];
  for (std::size_t row = 0; row < rows.size(); row += max_product_rows) {
    const std::size_t height = std::min(max_product_rows, rows.size() - row);
    for (std::size_t r = 0; r < height; ++r) std::copy_n(rows[row + r], width, &left[r * width]);
    for (std::size_t column = 0; column < (mirror ? row + height : columns.size()); column += panel_width) {
      const std::size_t breadth = std::min(panel_width, columns.size() - column);
      cpu::multiply(left.data(), cpu::round_up(height, cpu::row_multiple), width, &panels[column * width],
                    block[0]);
      for (std::size_t r = 0; r < height; ++r) {
        for (float& cosine : block[r]) cosine = std::min(std::max(cosine, -1.0F), 1.0F);
        std::copy_n(block[r], breadth, &matrix[(row + r) * columns.size() + column]);
      }
      for (std::size_t c = 0; mirror && c < breadth; ++c) {
        for (std::size_t r = 0; r < height; ++r) matrix[(column + c) * rows.size() + row + r] = block[r][c];
      }
    }
  }
  return matrix;
}

}  // namespace libreward
