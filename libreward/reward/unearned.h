#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>

#include "reward/geometry.h"

namespace libreward {

struct Derivation;

// Matches with a reference that show no work. A trace that names many numbers of one size must hit some by
// luck, and a sum that is only posed has a value that the trace never found. This depends on the whole trace.
class UnearnedMatches {
 public:
  UnearnedMatches() = default;
  UnearnedMatches(const ParsedText& trace, std::span<const Reference> references,
                  const Derivation& derivation);

  // From 0 to 1.
  double share_of(std::uint64_t fingerprint) const;

 private:
  std::unordered_map<std::uint64_t, double> shares_;
};

}  // namespace libreward
