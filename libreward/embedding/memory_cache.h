#pragma once

#include <cstring>
#include <memory>
#include <span>

#include "base/lru_cache.h"

namespace libreward {

using StepVector = std::shared_ptr<const float[]>;

inline StepVector copy_vector(std::span<const float> values) {
  auto vector = std::make_shared_for_overwrite<float[]>(values.size());
  std::memcpy(vector.get(), values.data(), values.size_bytes());
  return vector;
}

// Vectors by the hash of their tokens.
using MemoryCache = LruCache<StepVector>;

}  // namespace libreward
