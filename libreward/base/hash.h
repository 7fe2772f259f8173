#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdint>
#include <cstdio>
#include <span>
#include <string>

namespace libreward {

// Wide enough to stand for its content. Stored in caches and calibrations, so the function is fixed.
struct Hash {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  friend bool operator==(const Hash&, const Hash&) = default;
};

struct HashBucket {
  std::size_t operator()(const Hash& hash) const { return hash.low; }
};

template <class T>
Hash hash_of(std::span<const T> values, std::uint64_t seed = 0) {
  const XXH128_hash_t hash = XXH3_128bits_withSeed(values.data(), values.size_bytes(), seed);
  return {hash.low64, hash.high64};
}

inline std::string fingerprint_text(const Hash& hash) {
  char digits[17];
  std::snprintf(digits, sizeof digits, "%016llx", static_cast<unsigned long long>(hash.low));
  return digits;
}

}  // namespace libreward
