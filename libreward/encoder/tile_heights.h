#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "encoder/encoder.h"

// A GPU pads each tile to one of a few heights, so that a small call does not pay for a full tile.
namespace libreward {

// Multiples of 256, four to each doubling, and last `most`.
std::vector<std::int64_t> tile_heights(std::int64_t most);

// The steps' vectors from a tile of that many rows, valid until the next call.
using EncodeAtHeight = std::function<std::span<const float>(std::span<const Encoder::Tokens>, std::int64_t)>;

// cuBLAS picks its kernels by the shape, and does not promise that they round alike. This gives the last
// height, and those that get the same bits as it from random steps that fill them.
std::vector<std::int64_t> heights_with_equal_bits(std::span<const std::int64_t> heights,
                                                  const EncoderInfo& model, const EncodeAtHeight& encode);

}  // namespace libreward
