#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <span>
#include <unordered_map>

#include "base/hash.h"

namespace libreward {

using StepVector = std::shared_ptr<const float[]>;

StepVector copy_vector(std::span<const float> values);

// The most recently used vectors, by the hash of their tokens. Not thread-safe.
class MemoryCache {
 public:
  explicit MemoryCache(std::size_t capacity) : capacity_(capacity) {}

  // Null if absent.
  StepVector find(const Hash& key);
  void insert(const Hash& key, const StepVector& vector);

 private:
  using Entries = std::list<std::pair<Hash, StepVector>>;

  std::size_t capacity_;
  Entries newest_first_;
  std::unordered_map<Hash, Entries::iterator, HashBucket> places_;
};

}  // namespace libreward
