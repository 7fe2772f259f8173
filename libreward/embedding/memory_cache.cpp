#include "embedding/memory_cache.h"

#include <cstring>

namespace libreward {

StepVector copy_vector(std::span<const float> values) {
  auto vector = std::make_shared_for_overwrite<float[]>(values.size());
  std::memcpy(vector.get(), values.data(), values.size_bytes());
  return vector;
}

StepVector MemoryCache::find(const Hash& key) {
  const auto found = places_.find(key);
  if (found == places_.end()) return nullptr;
  newest_first_.splice(newest_first_.begin(), newest_first_, found->second);
  return found->second->second;
}

void MemoryCache::insert(const Hash& key, const StepVector& vector) {
  if (find(key)) return;
  // Built aside, so that running out of memory leaves the list and the map in step.
  Entries entry{{key, vector}};
  places_.emplace(key, entry.begin());
  newest_first_.splice(newest_first_.begin(), entry);
  if (places_.size() > capacity_) {
    places_.erase(newest_first_.back().first);
    newest_first_.pop_back();
  }
}

}  // namespace libreward
