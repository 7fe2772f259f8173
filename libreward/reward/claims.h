#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "math/span.h"
#include "text/steps.h"

namespace libreward {

// One place where a text states a number, an expression or an equation.
struct Mention {
  Span span;
  std::uint64_t fingerprint = 0;  // Equal for equal meanings.
  std::uint32_t step = 0;
  float rarity = 0;  // Roughly in bits: agreeing on 2 says little, and on 736 much.
  bool is_numeral = false;
  bool is_sum = false;  // A calculation on constants that comes to a whole number, such as `14 + 9`.
  bool has_variables = false;
  bool is_equation = false;
  bool is_new_equation = false;  // No earlier one is spelled the same.
  bool verified = false;         // It is a side of a true check, or a valid rearrangement or a side of one.
  bool in_check = false;
  bool in_algebra = false;  // It has variables, or is part of a formula that has.
  bool is_input = false;    // A number that a checked chain starts from.
  bool refuted = false;     // It stands in a false check, and so earns nothing.
};

// A link between constants, such as `3 * 4 = 12`, that has an operation.
struct StepCheck {
  Span span;
  std::uint64_t left = 0;  // The sides' fingerprints. A bare number is on the right.
  std::uint64_t right = 0;
  std::uint64_t numbers = 0;  // A hash of all that it mentions, in any order.
  std::uint32_t step = 0;
  bool holds = false;
  float rarity = 0;          // Of the result.
  bool is_circular = false;  // Its other numbers cancel, as in `20 + 4 - 4 = 20`.
};

// The mathematics of a text, step by step. What is known of a step depends on no later one.
struct TextClaims {
  std::vector<Mention> mentions;            // By ascending end.
  std::vector<StepCheck> checks;            // Likewise, each distinct one once.
  std::vector<std::uint64_t> fingerprints;  // Of all mentions that are not refuted; sorted and distinct.

  bool states(std::uint64_t fingerprint) const;
  std::size_t bytes() const;
};

// The last step that starts before `end`.
std::uint32_t step_ending_at(std::span<const Step> steps, std::size_t end);

// Passes over the steps for which `counts` is false.
TextClaims read_claims(std::string_view text, std::span<const Step> steps, const std::vector<bool>& counts);

}  // namespace libreward
