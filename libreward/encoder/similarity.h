#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace libreward {

using UnitVectors = std::span<const float* const>;

// Row-major cosines in [-1, 1], in float32 on this thread whatever the host has told torch. Each depends on
// its two vectors alone.
std::vector<float> similarities(UnitVectors rows, UnitVectors columns, std::size_t width);

// The same for a set with itself, in half the time: exactly symmetric, with ones on the diagonal.
std::vector<float> self_similarities(UnitVectors vectors, std::size_t width);

}  // namespace libreward
