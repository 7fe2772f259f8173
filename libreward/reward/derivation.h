#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_set>
#include <vector>

#include "reward/failed_checks.h"
#include "reward/geometry.h"
#include "reward/unearned.h"

namespace libreward {

// A claim that the problem does not state.
struct DerivedClaim {
  std::uint64_t fingerprint = 0;
  double rarity = 0;
  Span span;                                      // Of its first mention.
  std::uint32_t step = 0;                         // Likewise.
  std::optional<std::uint32_t> verified_at = {};  // The first step that verifies it.
  bool refuted = false;                           // In its first step.
};

// Each distinct one, in the order of their first mentions.
std::vector<DerivedClaim> derived_claims(const TextClaims& text, const TextClaims& problem);

// What one step adds to the derivation. Each is a sum of rarities.
struct StepClaims {
  double matched = 0;    // A reference has them too.
  double verified = 0;   // No reference has them, but the step works them out rightly.
  double unchecked = 0;  // Neither.
  bool fails = false;    // Whether it holds a false check.
  // Whether it uses a claim of the problem or a reference, or one that an earlier grounded step made.
  bool grounded = false;
  // Whether a sum of it starts from a number that neither the problem nor the trace has stated.
  bool invents = false;
  // Whether it works out only what no reference has and nothing later uses. This depends on later steps.
  bool idle = false;
  // How many of the problem's numbers it is the first to work with. Each counts as often as it is given.
  double givens = 0;
};

// The mathematics of a trace, set beside the problem and all references together.
struct Derivation {
  std::vector<DerivedClaim> claims;
  std::vector<FailedCheck> failed_checks;
  std::vector<StepClaims> steps;
  // The problem's numbers that no step works with.
  std::unordered_multiset<std::uint64_t> unworked_givens = {};
  // The same, and those that enter only algebra.
  std::unordered_multiset<std::uint64_t> unsummed_givens = {};
  // The values of the sums that it poses, and never gives the result of.
  std::unordered_set<std::uint64_t> open_sums = {};
  UnearnedMatches unearned = {};
};

// Whether it is an integer from -2 to 2, which any sum may use and any text may have.
bool is_common(const Mention& mention);

// Those up to the end of its answer, or all if it has none.
std::span<const Mention> mentions_to_answer(const ParsedText& text);

// Whether the last of those is the same claim in both.
bool end_alike(const ParsedText& one, const ParsedText& other);

// The `numbers` of all their checks.
std::unordered_set<std::uint64_t> checks_of(std::span<const Reference> references);

Derivation derivation_of(const ParsedText& trace, const ParsedText& problem,
                         std::span<const Reference> references, const Trust& trust);

bool any_states(std::span<const Reference> references, std::uint64_t fingerprint);

}  // namespace libreward
