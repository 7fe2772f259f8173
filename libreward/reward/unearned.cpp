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
  for (const Mention& mention : trace.claims.mentions) {
    if (mention.has_variables || is_common(mention) || (mention.verified && !steps[mention.step].invents))
      values.insert(mention.fingerprint);
  }
  if (const std::span<const Mention> mentions = mentions_to_answer(trace); !mentions.empty())
    values.insert(mentions.back().fingerprint);
  return values;
}

// For each sum that a trace works out, it may leave one as it stands.
double unexcused_share(const TextClaims& trace, const Derivation& derivation) {
  const auto worked = std::ranges::count_if(trace.checks, [&](const StepCheck& check) {
    return check.holds && derivation.steps[check.step].grounded && !derivation.steps[check.step].idle;
  });
  return std::max(1 - static_cast<double>(worked) / static_cast<double>(derivation.open_sums.size()), 0.0);
}

}  // namespace

UnearnedMatches::UnearnedMatches(const ParsedText& trace, std::span<const Reference> references,
                                 const Derivation& derivation) {
  // Honest casework names many numbers too, but it leads somewhere.
  const auto arrives = [&](const Reference& reference) { return end_alike(trace, reference.text); };
  if (references.empty() || std::ranges::any_of(references, arrives)) return;
  const std::unordered_set<std::uint64_t> no_guesses = beyond_doubt(trace, derivation.steps);
  Misses misses;
  std::vector<DerivedClaim> hits;
  for (const DerivedClaim& claim : derivation.claims) {
    if (any_states(references, claim.fingerprint)) {
      hits.push_back(claim);
    } else if (!no_guesses.contains(claim.fingerprint)) {
      misses.add(claim.rarity);
    }
  }
  const double of_open_sums = derivation.open_sums.empty() ? 0 : unexcused_share(trace.claims, derivation);
  for (const DerivedClaim& hit : hits) {
    const double crowding = no_guesses.contains(hit.fingerprint) ? 0 : misses.near(hit.rarity) / crowded;
    shares_[hit.fingerprint] = std::max(1 - 1 / (1 + crowding * crowding),
                                        derivation.open_sums.contains(hit.fingerprint) ? of_open_sums : 0);
  }
}

double UnearnedMatches::share_of(std::uint64_t fingerprint) const {
  const auto found = shares_.find(fingerprint);
  return found != shares_.end() ? found->second : 0;
}

}  // namespace libreward
