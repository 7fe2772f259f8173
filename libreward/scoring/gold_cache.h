#pragma once

#include <memory>
#include <mutex>

#include "base/lru_cache.h"
#include "reward/prepared_gold.h"

namespace libreward {

// The gold of recent problems, so that a group or an epoch prepares each once. Safe from many threads.
class GoldCache {
 public:
  std::shared_ptr<const PreparedGold> prepared(const Rollout& rollout, const TextParser& parse);

 private:
  static constexpr std::size_t capacity_bytes = std::size_t{32} << 20;

  std::mutex mutex_;
  LruCache<std::shared_ptr<const PreparedGold>> recent_{capacity_bytes};
};

}  // namespace libreward
