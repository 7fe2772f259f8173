#pragma once

#include <complex>
#include <cstdint>
#include <optional>

#include "math/rational.h"

namespace libreward::math {

using Complex = std::complex<double>;

// A number that is exact for as long as it stays rational and affordable.
struct Value {
  Value(double number = 0) : approximate(number) {}
  Value(Complex number) : approximate(number) {}
  explicit Value(Rational number) : approximate(number.to_double()), exact(std::move(number)) {}

  Complex approximate;
  std::optional<Rational> exact;
  bool varies = false;  // It depends on a variable.
  bool in_degrees = false;

  bool is_defined() const { return exact || (std::isfinite(real()) && std::isfinite(approximate.imag())); }
  bool is_real() const { return approximate.imag() == 0; }
  bool is_zero() const { return exact ? exact->is_zero() : approximate == 0.0; }
  double real() const { return approximate.real(); }
  // Also for a value such as (√2)², which only rounding keeps from being one.
  std::optional<Rational> integer() const;
};

Value undefined();

// Exactly if both are exact, and else to eleven digits.
bool same_value(const Value& one, const Value& other);

std::uint64_t mixed(std::uint64_t one, std::uint64_t other);

// Equal for equal values, but for the rare inexact one that lies on a boundary of the rounding.
std::uint64_t fingerprint_of(const Value& value);

// Arithmetic with a budget for big numbers, in products of two machine words. When that is spent, results
// are inexact, or undefined if they are beyond a double.
class Arithmetic {
 public:
  // Adds to the budget for each byte that was read.
  void earn(std::size_t bytes);

  Value add(const Value& left, const Value& right);
  Value subtract(const Value& left, const Value& right) { return add(left, negate(right)); }
  Value multiply(const Value& left, const Value& right);
  Value divide(const Value& left, const Value& right);
  Value power(const Value& base, const Value& exponent);
  Value factorial(const Value& value);
  Value binomial(const Value& total, const Value& chosen);
  Value floor(const Value& value);
  Value remainder(const Value& value, const Value& modulus);
  Value gcd(const Value& left, const Value& right);
  static Value negate(const Value& value);

 private:
  static constexpr std::size_t max_budget = 2'000'000;

  bool afford(const Value& left, const Value& right);
  bool spend(std::size_t cost);
  Value whole_power(Value base, std::int64_t exponent);

  std::size_t budget_ = max_budget;
};

}  // namespace libreward::math
