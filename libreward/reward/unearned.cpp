#include "reward/unearned.h"

#include <array>
#include <cmath>
#include <numbers>
#include <unordered_set>

#include "reward/derivation.h"

namespace libreward {
namespace {

// A trace that names this share of the integers around a match in vain has half of that match from luck.
constexpr double crowded = 0.04;

// Numbers are sorted by their rounded rarity, so each size holds twice as many integers as the one before.
class Misses {
 public:
  void add(double rarity) { shares_.at(size_of(rarity)) += std::exp2(-rarity - 1) / std::numbers::ln2; }

  // As a share of the integers of this size and of the two beside it.
  double near(double rarity) const {
    const std::size_t size = size_of(rarity);
    return (shares_.at(size - 1) + shares_.at(size) + shares_.at(size + 1)) / 3;
  }

 private:
  static std::size_t size_of(double rarity) { return static_cast<std::size_t>(std::lround(rarity)); }

  std::array<double, 11> shares_{};
};

// What cannot be a guess, and the last value of the answer, which is the one guess that a trace may make.
std::unordered_set<std::uint64_t> beyond_doubt(const ParsedText& trace, std::span<const StepClaims> steps) {
  std::unordered_set<std::uint64_t> values;
  std::optional<std::uint64_t> answer;
  for (const Mention& mention : trace.claims.mentions) {
    if (mention.has_variables || is_common(mention) || (mention.verified && !steps[mention.step].invents))
      values.insert(mention.fingerprint);
    if (trace.conclusion && mention.span.start >= trace.conclusion->span.start &&
        mention.span.end <= trace.conclusion->span.end)
      answer = mention.fingerprint;
  }
  if (answer) values.insert(*answer);
  return values;
}

}  // namespace

UnearnedMatches::UnearnedMatches(const ParsedText& trace, std::span<const Reference> references,
                                 const Derivation& derivation) {
  if (references.empty()) return;
  const std::unordered_set<std::uint64_t> no_guesses = beyond_doubt(trace, derivation.steps);
  Misses misses;
  std::vector<DerivedClaim> hits;
  for (const DerivedClaim& claim : derivation.claims) {
    if (no_guesses.contains(claim.fingerprint)) continue;
    if (any_states(references, claim.fingerprint)) {
      hits.push_back(claim);
    } else {
      misses.add(claim.rarity);
    }
  }
  for (const DerivedClaim& hit : hits)
    shares_[hit.fingerprint] = 1 - 1 / (1 + std::pow(misses.near(hit.rarity) / crowded, 2));
  // A trace that shows it can work sums out may leave one as it stands.
  if (std::ranges::any_of(trace.claims.checks, &StepCheck::holds)) return;
  for (const DerivedClaim& hit : hits) {
    if (derivation.open_sums.contains(hit.fingerprint)) shares_[hit.fingerprint] = 1;
  }
}

double UnearnedMatches::share_of(std::uint64_t fingerprint) const {
  const auto found = shares_.find(fingerprint);
  return found != shares_.end() ? found->second : 0;
}

}  // namespace libreward
