#include "math/links.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace libreward::math {
namespace {

double distance(const Side& left, const Side& right) {
  return std::abs(left.value().approximate - right.value().approximate);
}

double relative_distance(const Side& left, const Side& right) {
  return distance(left, right) /
         std::max(std::abs(left.value().approximate), std::abs(right.value().approximate));
}

// Whether `written` is `other` rounded or cut to its own digits.
bool is_rounding_of(const Side& written, const Side& other) {
  return written.is_bare && distance(written, other) < 0.999 * std::pow(10.0, -written.decimals);
}

bool differ_by_a_unit(const Side& left, const Side& right) {
  if (left.measure != 0 && right.measure != 0 && left.measure != right.measure &&
      same_dimension(left.measure, right.measure)) {
    return true;
  }
  if (!left.has_scale && !right.has_scale && !left.has_unit && !right.has_unit) return false;
  const double ratio = std::abs(left.value().real() / right.value().real());
  return std::ranges::any_of(
      std::array{60.0, 100.0, 1e3, 1e6, 1e9, 180 / std::numbers::pi},
      [&](double factor) { return std::abs(std::max(ratio, 1 / ratio) / factor - 1) < 0.01; });
}

bool has_excuse(const Side& left, const Side& right) {
  if (left.doubtful || right.doubtful || left.has_letter != right.has_letter) return true;
  // A label, a price or the end of a proof by contradiction: "Day 2 = 5 + 3", "3 pens = $6", "0 = 1".
  if (left.is_bare && (right.is_bare || left.has_unit || (left.in_prose && left.is_first))) return true;
  // A running total, as in 3 + 4 = 7 * 2 = 14.
  if (right.leading_number && same_value(left.value(), *right.leading_number)) return true;
  if (is_rounding_of(right, left) || is_rounding_of(left, right)) return true;
  // Decimals that were rounded earlier carry their error along.
  if (std::max(left.is_bare ? 0 : left.decimals, right.is_bare ? 0 : right.decimals) >= 2 &&
      relative_distance(left, right) < 0.005) {
    return true;
  }
  return differ_by_a_unit(left, right);
}

std::optional<bool> verify_equality(const Side& left, const Side& right) {
  if (same_value(left.value(), right.value())) return true;
  if (right.decimals > 0 && is_rounding_of(right, left) && !left.is_bare) return true;
  return has_excuse(left, right) ? std::nullopt : std::optional(false);
}

// A calculation on whole numbers carries no earlier rounding, so its result may only be off in the last digit
// that is not zero.
bool is_beyond_rounding(const Side& exact, const Side& written) {
  if (!exact.value().exact || exact.is_bare || exact.decimals > 0 || !written.is_bare) return false;
  if (!exact.value().integer() && relative_distance(exact, written) < 0.01) return false;
  const double size = std::abs(written.value().real());
  double place = std::pow(10.0, -written.decimals);
  while (written.decimals == 0 && place < size && std::fmod(size, 10 * place) == 0) place *= 10;
  return distance(exact, written) >= 0.999 * place && relative_distance(exact, written) > 1e-9;
}

std::optional<bool> verify_congruence(const Side& left, const Side& right, const Value& modulus,
                                      Arithmetic& arithmetic) {
  if (same_value(left.value(), right.value())) return true;
  const Value rest = arithmetic.remainder(arithmetic.subtract(left.value(), right.value()), modulus);
  if (!rest.is_defined() || !left.value().integer()) return std::nullopt;
  if (rest.is_zero()) return true;
  return left.doubtful || right.doubtful ? std::nullopt : std::optional(false);
}

// A false inequality is mostly a case that is being ruled out, so only a true one counts.
std::optional<bool> verify_order(const Side& left, Sense relation, const Side& right,
                                 Arithmetic& arithmetic) {
  const Value difference = arithmetic.subtract(left.value(), right.value());
  if (!difference.is_defined() || !difference.is_real()) return std::nullopt;
  const bool holds = difference.is_zero()         ? relation == Sense::at_most || relation == Sense::at_least
                     : relation == Sense::unequal ? true
                     : difference.real() < 0      ? relation == Sense::less || relation == Sense::at_most
                                                  : relation == Sense::greater || relation == Sense::at_least;
  return holds ? std::optional(true) : std::nullopt;
}

}  // namespace

std::optional<bool> verify(const Side& left, Sense relation, const Side& right,
                           const std::optional<Value>& modulus, Arithmetic& arithmetic) {
  if (left.varies() || right.varies()) return std::nullopt;
  switch (relation) {
    case Sense::equal:
      return modulus ? verify_congruence(left, right, *modulus, arithmetic) : verify_equality(left, right);
    case Sense::congruent:
      return modulus ? verify_congruence(left, right, *modulus, arithmetic) : std::nullopt;
    case Sense::approximately:
      if (is_beyond_rounding(left, right)) return verify_equality(left, right);
      if (relative_distance(left, right) < 0.01 || is_rounding_of(right, left)) return true;
      return relative_distance(left, right) < 0.05 ? std::nullopt : verify_equality(left, right);
    case Sense::element:
      return std::nullopt;
    default:
      return verify_order(left, relation, right, arithmetic);
  }
}

std::optional<std::uint64_t> equation_fingerprint(const Side& left, Sense relation, const Side& right,
                                                  Arithmetic& arithmetic) {
  const Value first = arithmetic.subtract(left.values[0], right.values[0]);
  const Value ratio = arithmetic.divide(arithmetic.subtract(left.values[1], right.values[1]), first);
  if (!ratio.is_defined()) return std::nullopt;
  // An inequality is turned so that its difference is positive at the first point.
  const bool is_less = relation == Sense::less || relation == Sense::at_most;
  const bool points_down = is_less != (first.real() < 0);
  if (relation == Sense::less || relation == Sense::greater)
    relation = points_down ? Sense::less : Sense::greater;
  if (relation == Sense::at_most || relation == Sense::at_least)
    relation = points_down ? Sense::at_most : Sense::at_least;
  if (relation == Sense::approximately) relation = Sense::equal;
  return mixed(fingerprint_of(ratio), static_cast<std::uint64_t>(relation));
}

}  // namespace libreward::math
