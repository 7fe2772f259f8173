#include "math/derivation.h"

#include <utility>

#include "math/links.h"

namespace libreward::math {
namespace {

// Further apart, two chains are rarely about one thing.
constexpr std::size_t max_gap_bytes = 300;

// Rounded coefficients and conditions such as x > 0 would make a sound step look false.
bool is_plain(const Side& side) {
  return side.is_rational && !side.doubtful && !side.modulus && !side.has_scale && !side.has_letter &&
         side.decimals < 3;
}

std::optional<Check> check_identity(const Side& left, const Side& right) {
  if (!left.varies() || left.is_bare || right.is_bare || left.variables != right.variables)
    return std::nullopt;
  const bool holds = same_value(left.value(), right.value());
  if (!holds && (!is_plain(left) || !is_plain(right))) return std::nullopt;
  return Check{left.span.start, right.span.end, holds, left.fingerprint, right.fingerprint};
}

// In one variable, which is the same on both sides if both have one.
bool is_linear_equation(const Side& left, const Side& right) {
  return is_plain(left) && is_plain(right) && left.is_linear && right.is_linear && left.varies() &&
         (!right.varies() || left.variables == right.variables) && left.decimals + right.decimals < 2;
}

}  // namespace

void Derivation::open(const std::optional<Side>& first, bool is_alternative) {
  if (current_.links > 0) previous_ = std::move(current_);
  current_ = {first && first->varies() ? std::optional(first->fingerprint) : std::nullopt, first,
              std::nullopt, is_alternative};
}

void Derivation::open_with_words(std::uint64_t name) {
  open(std::nullopt);
  current_.name = name;
}

std::optional<Check> Derivation::extend(Sense relation, const std::optional<Side>& side,
                                        Arithmetic& arithmetic) {
  const std::optional<Side> before = std::exchange(current_.last, side);
  const bool is_first_link = current_.links++ == 0;
  if (!side || relation != Sense::equal) {
    current_.name.reset();
    current_.first.reset();
    return std::nullopt;
  }
  // A chain's first link states an equation, and the later ones only rewrite its right side.
  if (is_first_link) return check_first_link(*side, arithmetic);
  return before ? check_identity(*before, *side) : std::nullopt;
}

std::optional<Check> Derivation::check_first_link(const Side& side, Arithmetic& arithmetic) const {
  if (previous_.is_alternative || current_.is_alternative) return std::nullopt;
  if (!previous_.last || !current_.name || side.modulus) return std::nullopt;
  const Side& earlier = *previous_.last;
  if (side.span.start - earlier.span.end > max_gap_bytes || earlier.modulus) return std::nullopt;
  if (current_.name == previous_.name) {
    // A value such as 4 + √3 is final, so the next one is another solution.
    if (earlier.is_numeral || earlier.is_bare || !earlier.value().exact || !side.is_numeral)
      return std::nullopt;
    const std::optional<bool> holds = verify(earlier, Sense::equal, side, std::nullopt, arithmetic);
    if (!holds) return std::nullopt;
    return Check{earlier.span.start, side.span.end, *holds, earlier.fingerprint, side.fingerprint};
  }
  if (!previous_.first || !current_.first) return std::nullopt;
  const Side &old_left = *previous_.first, &left = *current_.first;
  if (old_left.is_bare || !is_linear_equation(old_left, earlier) || !is_linear_equation(left, side) ||
      left.variables != old_left.variables || left.size + side.size >= old_left.size + earlier.size) {
    return std::nullopt;
  }
  // The factors of a product are set to zero one after the other.
  if (earlier.value().is_zero() && side.value().is_zero()) return std::nullopt;
  const auto before = equation_fingerprint(old_left, Sense::equal, earlier, arithmetic);
  const auto after = equation_fingerprint(left, Sense::equal, side, arithmetic);
  if (!before || !after) return std::nullopt;
  return Check{old_left.span.start, side.span.end, *before == *after, *before, *after};
}

}  // namespace libreward::math
