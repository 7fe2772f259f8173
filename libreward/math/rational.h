#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

namespace libreward::math {

// An exact fraction of any size, in lowest terms. Nearly all fit two machine words and allocate nothing.
class Rational {
 public:
  Rational(std::int64_t integer = 0) : numerator_(integer) {}
  // `digits` holds only '0' to '9', each below `base`.
  static Rational from_digits(std::string_view digits, int base = 10);
  static Rational power_of_ten(unsigned exponent);

  bool is_zero() const { return !big_ && numerator_ == 0; }
  bool is_integer() const;
  std::optional<std::int64_t> small_integer() const;
  // The machine words that it takes beyond the small form.
  std::size_t words() const;
  Rational numerator() const;
  Rational denominator() const;
  Rational floor() const;
  double to_double() const;
  std::uint64_t hash() const;

  Rational operator-() const;
  friend Rational operator+(const Rational& left, const Rational& right);
  friend Rational operator-(const Rational& left, const Rational& right) { return left + -right; }
  friend Rational operator*(const Rational& left, const Rational& right);
  // `right` is not zero.
  friend Rational operator/(const Rational& left, const Rational& right);
  friend std::strong_ordering operator<=>(const Rational& left, const Rational& right);
  friend bool operator==(const Rational& left, const Rational& right);

 private:
  struct Big;

  static Rational reduced(std::int64_t numerator, std::int64_t denominator);
  static Rational reduced(Big fraction);
  Big widened() const;

  std::int64_t numerator_ = 0;
  std::int64_t denominator_ = 1;
  std::shared_ptr<const Big> big_;  // Set only if the value does not fit the two above.
};

}  // namespace libreward::math
