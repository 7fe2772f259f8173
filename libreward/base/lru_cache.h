#pragma once

#include <cstddef>
#include <list>
#include <unordered_map>

#include "base/hash.h"

namespace libreward {

// The most recently used values, up to a total cost. `Value` is a pointer type. Not thread-safe.
template <class Value>
class LruCache {
 public:
  explicit LruCache(std::size_t capacity) : capacity_(capacity) {}

  // Null if absent.
  Value find(const Hash& key) {
    const auto found = places_.find(key);
    if (found == places_.end()) return nullptr;
    newest_first_.splice(newest_first_.begin(), newest_first_, found->second);
    return found->second->value;
  }

  void insert(const Hash& key, const Value& value, std::size_t cost = 1) {
    if (find(key)) return;
    // Built aside, so that running out of memory leaves the list and the map in step.
    Entries entry{{key, value, cost}};
    places_.emplace(key, entry.begin());
    newest_first_.splice(newest_first_.begin(), entry);
    for (cost_ += cost; cost_ > capacity_; newest_first_.pop_back()) {
      cost_ -= newest_first_.back().cost;
      places_.erase(newest_first_.back().key);
    }
  }

 private:
  struct Entry {
    Hash key;
    Value value;
    std::size_t cost;
  };
  using Entries = std::list<Entry>;

  std::size_t capacity_;
  std::size_t cost_ = 0;
  Entries newest_first_;
  std::unordered_map<Hash, typename Entries::iterator, HashBucket> places_;
};

}  // namespace libreward
