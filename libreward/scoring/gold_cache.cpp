#include "scoring/gold_cache.h"

namespace libreward {

std::shared_ptr<const PreparedGold> GoldCache::prepared(const Rollout& rollout, const TextParser& parse) {
  const Hash how{static_cast<std::uint64_t>(parse.settings.formula),
                 static_cast<std::uint64_t>(parse.settings.long_steps)};
  std::vector<Hash> parts = {how, hash_of(std::span(rollout.problem))};
  for (const std::string& solution : rollout.solutions) parts.push_back(hash_of(std::span(solution)));
  const Hash key = hash_of(std::span<const Hash>(parts));

  std::unique_lock lock(mutex_);
  if (std::shared_ptr<const PreparedGold> known = recent_.find(key)) return known;
  lock.unlock();
  auto gold = std::make_shared<const PreparedGold>(prepare_gold(rollout, parse));
  lock.lock();
  recent_.insert(key, gold, gold->bytes());
  return gold;
}

}  // namespace libreward
