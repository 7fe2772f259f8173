#include "math/value.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace libreward::math {
namespace {

// A sum this far below its terms is rounding error.
constexpr double noise = 1e-13;
constexpr double tolerance = 1e-11;
// Above this, the tolerance could hide a difference of one.
constexpr double max_rounded_integer = 1e9;
constexpr std::size_t max_words = 512;
constexpr std::size_t cost_of_a_step = 40;

double magnitude(Complex number) { return std::max(std::abs(number.real()), std::abs(number.imag())); }

Complex without_noise(Complex number, double scale) {
  const auto cleaned = [&](double part) { return std::abs(part) < noise * scale ? 0.0 : part; };
  return {cleaned(number.real()), cleaned(number.imag())};
}

Complex without_noise(Complex number) { return without_noise(number, magnitude(number)); }

// To 34 bits.
std::uint64_t rounded_bits(double number) {
  constexpr int dropped = 19;
  return (std::bit_cast<std::uint64_t>(number + 0.0) + (std::uint64_t{1} << (dropped - 1))) >> dropped;
}

std::optional<std::int64_t> small_integer(const Value& value) {
  const std::optional<Rational> integer = value.integer();
  return integer ? integer->small_integer() : std::nullopt;
}

Value gamma_of_successor(const Value& value) {
  return value.is_real() ? Value(std::tgamma(value.real() + 1)) : undefined();
}

}  // namespace

std::optional<Rational> Value::integer() const {
  if (exact) return exact->is_integer() ? exact : std::nullopt;
  const double nearest = std::round(real());
  if (!is_real() || !(std::abs(nearest) < max_rounded_integer) ||
      std::abs(real() - nearest) > noise * std::abs(nearest)) {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(nearest);
}

Value undefined() { return {std::numeric_limits<double>::quiet_NaN()}; }

bool same_value(const Value& one, const Value& other) {
  if (one.exact && other.exact) return *one.exact == *other.exact;
  const double scale = std::max(magnitude(one.approximate), magnitude(other.approximate));
  return one.is_defined() && other.is_defined() && std::isfinite(scale) &&
         magnitude(one.approximate - other.approximate) <= tolerance * scale &&
         one.is_zero() == other.is_zero();
}

std::uint64_t mixed(std::uint64_t one, std::uint64_t other) {
  // The finaliser of SplitMix64.
  std::uint64_t bits = one * 0x9E3779B97F4A7C15 + other + 1;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

std::uint64_t fingerprint_of(const Value& value) {
  if (value.exact) {
    // Rounding would confuse it with its neighbours.
    const double height = value.exact->numerator().to_double() * value.exact->denominator().to_double();
    if (std::abs(height) > 0x1p32) return mixed(0, value.exact->hash());
  }
  return mixed(rounded_bits(value.real()), mixed(1, rounded_bits(value.approximate.imag())));
}

void Arithmetic::earn(std::size_t bytes) {
  constexpr std::size_t per_byte = 200;
  budget_ = std::min(budget_ + bytes * per_byte, max_budget);
}

bool Arithmetic::spend(std::size_t cost) {
  if (cost > budget_) return false;
  budget_ -= cost;
  return true;
}

bool Arithmetic::afford(const Value& left, const Value& right) {
  if (!left.exact || !right.exact) return false;
  const std::size_t words = left.exact->words() + right.exact->words();
  if (words == 0) return true;
  // A fraction must be reduced too.
  const std::size_t weight = left.exact->is_integer() && right.exact->is_integer() ? 1 : 16;
  return words <= max_words && spend(weight * (10 * cost_of_a_step + words * words));
}

Value Arithmetic::negate(const Value& value) {
  Value negative = value;
  // Unlike the unary minus this leaves no negative zero, which would choose the other branch of a root.
  negative.approximate = Complex(0, 0) - value.approximate;
  if (value.exact) negative.exact = -*value.exact;
  return negative;
}

Value Arithmetic::add(const Value& left, const Value& right) {
  if (left.exact && right.exact && afford(left, right)) return Value(*left.exact + *right.exact);
  return without_noise(left.approximate + right.approximate,
                       std::max(magnitude(left.approximate), magnitude(right.approximate)));
}

Value Arithmetic::multiply(const Value& left, const Value& right) {
  if (left.exact && right.exact && afford(left, right)) return Value(*left.exact * *right.exact);
  const Complex product = left.is_real() && right.is_real()
                              ? Complex(left.real() * right.real())
                              : without_noise(left.approximate * right.approximate);
  const bool underflows = product == 0.0 && !left.is_zero() && !right.is_zero();
  return underflows ? undefined() : Value(product);
}

Value Arithmetic::divide(const Value& left, const Value& right) {
  if (right.is_zero()) return undefined();
  if (right.exact && spend(right.exact->words() * right.exact->words() * 16))
    return multiply(left, Value(1 / *right.exact));
  if (!std::isfinite(magnitude(right.approximate))) return undefined();
  return right.is_real() ? left.approximate / right.real()
                         : without_noise(left.approximate / right.approximate);
}

Value Arithmetic::whole_power(Value base, std::int64_t exponent) {
  Value result(Rational(1));
  for (std::int64_t left = std::abs(exponent); left > 0 && result.is_defined(); left /= 2) {
    if (left % 2 == 1) result = multiply(result, base);
    if (left > 1) base = multiply(base, base);
    if (!base.is_defined()) return undefined();
  }
  return exponent < 0 ? divide(Value(Rational(1)), result) : result;
}

Value Arithmetic::power(const Value& base, const Value& exponent) {
  if (const auto whole = small_integer(exponent)) return whole_power(base, *whole);
  if (base.is_zero()) return exponent.real() > 0 ? base : undefined();
  const auto degree = exponent.exact ? exponent.exact->denominator().small_integer() : std::nullopt;
  const auto raised = exponent.exact ? exponent.exact->numerator().small_integer() : std::nullopt;
  if (degree && raised && base.is_real() && base.real() < 0 && *degree % 2 == 1) {
    // An odd root of a negative number is meant to be real.
    const Value positive = power(negate(base), exponent);
    return *raised % 2 == 0 ? positive : negate(positive);
  }
  if (degree && raised && base.exact && base.real() > 0) {
    const auto root = [&](const Rational& part) {
      const double nearest = std::round(std::pow(part.to_double(), 1 / static_cast<double>(*degree)));
      return Rational(static_cast<std::int64_t>(std::min(nearest, 1e15)));
    };
    const Value guess(root(base.exact->numerator()) / root(base.exact->denominator()));
    if (*degree < 64 && whole_power(guess, *degree).exact == base.exact) return whole_power(guess, *raised);
  }
  const bool stays_real = base.is_real() && base.real() > 0 && exponent.is_real();
  const Complex result =
      stays_real ? Complex(std::pow(base.real(), exponent.real()))
                 : without_noise(std::pow(base.approximate + Complex(0, 0), exponent.approximate));
  return result == 0.0 ? undefined() : result;
}

Value Arithmetic::factorial(const Value& value) {
  const std::optional<std::int64_t> last = small_integer(value);
  if (!last) return gamma_of_successor(value);
  Value product(Rational(1));
  for (std::int64_t factor = 2; factor <= *last && product.is_defined(); ++factor) {
    if (!spend(cost_of_a_step)) return gamma_of_successor(value);
    product = multiply(product, Value(Rational(factor)));
  }
  return *last < 0 ? undefined() : product;
}

Value Arithmetic::binomial(const Value& total, const Value& chosen) {
  std::optional<std::int64_t> count = small_integer(chosen);
  if (!count) {
    return divide(gamma_of_successor(total),
                  multiply(gamma_of_successor(chosen), gamma_of_successor(subtract(total, chosen))));
  }
  if (const auto all = small_integer(total); all && *all >= 0 && *count >= 0)
    count = std::min(*count, *all - *count);
  Value product(Rational(*count < 0 ? 0 : 1));
  for (std::int64_t taken = 0; taken < *count && product.is_defined(); ++taken) {
    if (!spend(4 * cost_of_a_step)) return undefined();
    product = divide(multiply(product, subtract(total, Value(Rational(taken)))), Value(Rational(taken + 1)));
  }
  return product;
}

Value Arithmetic::floor(const Value& value) {
  if (value.exact && afford(value, value)) return Value(value.exact->floor());
  if (const std::optional<Rational> integer = value.integer()) return Value(*integer);
  if (!value.is_real() || !(std::abs(value.real()) < max_rounded_integer)) return undefined();
  return Value(Rational(static_cast<std::int64_t>(std::floor(value.real()))));
}

Value Arithmetic::remainder(const Value& value, const Value& modulus) {
  if (!value.integer() || !modulus.integer()) return undefined();
  const Value quotient = floor(divide(value, modulus));
  const Value rest = subtract(value, multiply(quotient, modulus));
  return rest.exact ? rest : undefined();
}

Value Arithmetic::gcd(const Value& left, const Value& right) {
  if (!left.integer() || !right.integer()) return undefined();
  if (right.is_zero()) return left.real() < 0 ? negate(left) : left;
  // Reducing the fraction divides by the greatest common divisor.
  const Value ratio = divide(left, right);
  if (!ratio.exact) return undefined();
  return divide(right.real() < 0 ? negate(right) : right, Value(ratio.exact->denominator()));
}

}  // namespace libreward::math
