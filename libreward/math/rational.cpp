#include "math/rational.h"

#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <limits>
#include <numeric>

namespace libreward::math {
namespace {

using Integer =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

// The least 64-bit integer has no negative, so it counts as big.
constexpr std::int64_t max_small = std::numeric_limits<std::int64_t>::max();

bool multiply(std::int64_t left, std::int64_t right, std::int64_t& product) {
  return !__builtin_mul_overflow(left, right, &product) && product >= -max_small;
}

int bits(const Integer& integer) { return integer == 0 ? 0 : static_cast<int>(msb(abs(integer))) + 1; }

}  // namespace

struct Rational::Big {
  Integer numerator;
  Integer denominator = 1;
};

Rational Rational::reduced(std::int64_t numerator, std::int64_t denominator) {
  if (denominator == 1) return numerator;
  const std::int64_t common = std::gcd(numerator, denominator) * (denominator < 0 ? -1 : 1);
  Rational result(numerator / common);
  result.denominator_ = denominator / common;
  return result;
}

Rational Rational::reduced(Big fraction) {
  auto& [numerator, denominator] = fraction;
  if (denominator != 1) {
    const Integer common = gcd(abs(numerator), abs(denominator)) * denominator.sign();
    numerator /= common;
    denominator /= common;
  }
  Rational result;
  if (abs(numerator) <= max_small && denominator <= max_small) {
    result.numerator_ = numerator.convert_to<std::int64_t>();
    result.denominator_ = denominator.convert_to<std::int64_t>();
  } else {
    result.big_ = std::make_shared<const Big>(std::move(fraction));
  }
  return result;
}

Rational::Big Rational::widened() const { return big_ ? *big_ : Big{numerator_, denominator_}; }

Rational Rational::from_digits(std::string_view digits, int base) {
  constexpr std::size_t digits_per_word = 15;
  Rational result;
  for (; !digits.empty(); digits.remove_prefix(std::min(digits.size(), digits_per_word))) {
    std::int64_t word = 0;
    std::int64_t scale = 1;
    for (const char digit : digits.substr(0, digits_per_word)) {
      word = word * base + (digit - '0');
      scale *= base;
    }
    result = result.is_zero() ? word : result * scale + word;
  }
  return result;
}

Rational Rational::power_of_ten(unsigned exponent) {
  if (exponent > std::numeric_limits<std::int64_t>::digits10) return reduced({pow(Integer(10), exponent)});
  std::int64_t power = 1;
  while (exponent-- > 0) power *= 10;
  return power;
}

bool Rational::is_integer() const { return big_ ? big_->denominator == 1 : denominator_ == 1; }

std::optional<std::int64_t> Rational::small_integer() const {
  return !big_ && denominator_ == 1 ? std::optional(numerator_) : std::nullopt;
}

std::size_t Rational::words() const {
  return big_ ? big_->numerator.backend().size() + big_->denominator.backend().size() : 0;
}

Rational Rational::numerator() const { return big_ ? reduced({big_->numerator}) : numerator_; }

Rational Rational::denominator() const { return big_ ? reduced({big_->denominator}) : denominator_; }

Rational Rational::floor() const {
  if (!big_) return numerator_ / denominator_ - (numerator_ % denominator_ < 0 ? 1 : 0);
  const bool rounded_up = big_->numerator < 0 && big_->denominator != 1;
  return reduced({big_->numerator / big_->denominator - (rounded_up ? 1 : 0)});
}

double Rational::to_double() const {
  if (!big_) return static_cast<double>(numerator_) / static_cast<double>(denominator_);
  // Either part may be beyond a double while their ratio is not.
  const int above = std::max(bits(big_->numerator) - 64, 0);
  const int below = std::max(bits(big_->denominator) - 64, 0);
  const auto leading = [](const Integer& part, int shift) {
    return static_cast<double>((abs(part) >> shift).convert_to<std::uint64_t>());
  };
  return big_->numerator.sign() *
         std::ldexp(leading(big_->numerator, above) / leading(big_->denominator, below), above - below);
}

std::uint64_t Rational::hash() const {
  static constexpr std::int64_t prime = (std::int64_t{1} << 61) - 1;
  const Big parts = widened();
  const auto residue = [](const Integer& part) {
    return static_cast<std::uint64_t>((part % prime).convert_to<std::int64_t>());
  };
  return residue(parts.numerator) * 0x9E3779B97F4A7C15 + residue(parts.denominator);
}

Rational Rational::operator-() const {
  Rational result = *this;
  result.numerator_ = -numerator_;
  if (big_) result.big_ = std::make_shared<const Big>(Big{-big_->numerator, big_->denominator});
  return result;
}

Rational operator+(const Rational& left, const Rational& right) {
  std::int64_t first = 0, second = 0, sum = 0, denominator = 0;
  if (!left.big_ && !right.big_ && multiply(left.numerator_, right.denominator_, first) &&
      multiply(right.numerator_, left.denominator_, second) &&
      multiply(left.denominator_, right.denominator_, denominator) &&
      !__builtin_add_overflow(first, second, &sum) && sum >= -max_small) {
    return Rational::reduced(sum, denominator);
  }
  const Rational::Big a = left.widened(), b = right.widened();
  return Rational::reduced(
      {a.numerator * b.denominator + b.numerator * a.denominator, a.denominator * b.denominator});
}

Rational operator*(const Rational& left, const Rational& right) {
  std::int64_t numerator = 0, denominator = 0;
  if (!left.big_ && !right.big_ && multiply(left.numerator_, right.numerator_, numerator) &&
      multiply(left.denominator_, right.denominator_, denominator)) {
    return Rational::reduced(numerator, denominator);
  }
  const Rational::Big a = left.widened(), b = right.widened();
  return Rational::reduced({a.numerator * b.numerator, a.denominator * b.denominator});
}

Rational operator/(const Rational& left, const Rational& right) {
  if (!right.big_) return left * Rational::reduced(right.denominator_, right.numerator_);
  const Rational::Big a = left.widened();
  return Rational::reduced({a.numerator * right.big_->denominator, a.denominator * right.big_->numerator});
}

std::strong_ordering operator<=>(const Rational& left, const Rational& right) {
  const Rational::Big a = left.widened(), b = right.widened();
  return (a.numerator * b.denominator).compare(b.numerator * a.denominator) <=> 0;
}

bool operator==(const Rational& left, const Rational& right) {
  if (left.big_ && right.big_)
    return left.big_->numerator == right.big_->numerator && left.big_->denominator == right.big_->denominator;
  return !left.big_ && !right.big_ && left.numerator_ == right.numerator_ &&
         left.denominator_ == right.denominator_;
}

}  // namespace libreward::math
