#include "math/evaluator.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace libreward::math {
namespace {

constexpr std::int64_t steps_per_unit = 1'000'003;

// Between a half and one and a half units.
std::int64_t random_steps(std::uint64_t name, std::uint64_t index) {
  return steps_per_unit / 2 + static_cast<std::int64_t>(mixed(name, index) % steps_per_unit);
}

double random_weight(std::uint64_t name, std::uint64_t index) {
  return 0.5 + static_cast<double>(mixed(name, index) >> 11) * 0x1p-53;
}

Complex weighted_sum(std::span<const Value> values) {
  Complex sum = 0;
  for (std::size_t index = 0; index < values.size(); ++index)
    sum += values[index].approximate * random_weight(values.size(), index);
  return sum;
}

Value fraction(std::int64_t numerator, std::int64_t denominator) {
  return Value(Rational(numerator) / denominator);
}

// So that cos(π/2) is zero.
double snapped(double number) { return std::abs(number) < 1e-14 ? 0 : number; }

Value elementary(Sense function, const Value& argument) {
  if (function == Sense::exp) return std::exp(argument.approximate);
  if (function == Sense::ln) return std::log(argument.approximate);
  if (function == Sense::log) return std::log10(argument.approximate);
  if (!argument.is_real()) return undefined();
  const double x = argument.real() * (argument.in_degrees ? std::numbers::pi / 180 : 1);
  switch (function) {
    case Sense::sin:
      return snapped(std::sin(x));
    case Sense::cos:
      return snapped(std::cos(x));
    case Sense::tan:
      return snapped(std::sin(x)) / snapped(std::cos(x));
    case Sense::cot:
      return snapped(std::cos(x)) / snapped(std::sin(x));
    case Sense::sec:
      return 1 / snapped(std::cos(x));
    case Sense::csc:
      return 1 / snapped(std::sin(x));
    case Sense::arcsin:
      return std::asin(Complex(x));
    case Sense::arccos:
      return std::acos(Complex(x));
    case Sense::arctan:
      return std::atan(x);
    case Sense::sinh:
      return std::sinh(x);
    case Sense::cosh:
      return std::cosh(x);
    case Sense::tanh:
      return std::tanh(x);
    default:
      return undefined();
  }
}

Sense inverse_of(Sense function) {
  switch (function) {
    case Sense::sin:
      return Sense::arcsin;
    case Sense::cos:
      return Sense::arccos;
    case Sense::tan:
      return Sense::arctan;
    default:
      return Sense::opaque;
  }
}

}  // namespace

Value Evaluator::evaluate(Tree tree, std::span<const Token> tokens, std::span<const Literal> literals,
                          const Point& point) {
  tokens_ = tokens;
  literals_ = literals;
  point_ = point;
  stack_.clear();
  for (const Node& node : tree) {
    const Operands operands = Operands(stack_).last(node.operands);
    Value value = apply(node, operands);
    if (!value.is_defined()) return value;
    const bool keeps_degrees = node.operation != Operation::call || tokens[node.token].is(Sense::divide);
    for (const Value& operand : operands) {
      value.varies |= operand.varies;
      value.in_degrees |= operand.in_degrees && keeps_degrees && node.operation != Operation::raised_call;
    }
    stack_.resize(stack_.size() - node.operands);
    stack_.push_back(std::move(value));
  }
  return stack_.empty() ? undefined() : std::move(stack_.back());
}

Value Evaluator::apply(const Node& node, Operands operands) {
  const Token& token = tokens_[node.token];
  switch (node.operation) {
    case Operation::leaf:
      return leaf(token);
    case Operation::sign:
      return signed_by(token.sense, operands[0]);
    case Operation::binary:
      return binary(token, operands[0], operands[1]);
    case Operation::postfix:
      return postfix(token, operands[0]);
    case Operation::bracket:
      return bracket(node, operands);
    case Operation::call:
      return call(token.sense, token.name, operands);
    case Operation::juxtaposed:
      // A space between two numbers is no product.
      if (token.is(Kind::number) && !tokens_[node.token - 1].is(Kind::close) &&
          !tokens_[node.token - 1].is(Sense::factorial)) {
        return undefined();
      }
      return arithmetic_.multiply(operands[0], operands[1]);
    case Operation::raised_call:
      if (operands[0].exact == Rational(-1))
        return call(inverse_of(token.sense), ~token.name, operands.subspan(1));
      return arithmetic_.power(call(token.sense, token.name, operands.subspan(1)), operands[0]);
    default:
      return undefined();
  }
}

Value Evaluator::leaf(const Token& token) const {
  if (token.is_literal()) return Value(literals_[token.name].value);
  if (token.is(Sense::pi)) return std::numbers::pi;
  if (token.is(Sense::euler)) return std::numbers::e;
  if (token.is(Sense::imaginary)) return Complex(0, 1);
  if (token.is(Kind::constant)) return undefined();
  const bool negated = point_.mixed_signs && mixed(~token.name, point_.index) % 2 == 0;
  const double scale = negated ? -point_.scale : point_.scale;
  Value value =
      point_.exact
          ? fraction(std::llround(scale * static_cast<double>(random_steps(token.name, point_.index))),
                     steps_per_unit)
          : Value(scale * random_weight(token.name, point_.index));
  value.varies = true;
  return value;
}

Value Evaluator::signed_by(Sense sign, const Value& value) const {
  const bool negative =
      sign == Sense::minus || sign == (point_.lower_sign ? Sense::plus_minus : Sense::minus_plus);
  return negative ? Arithmetic::negate(value) : value;
}

Value Evaluator::binary(const Token& token, const Value& left, const Value& right) {
  switch (token.kind) {
    case Kind::sign:
      return arithmetic_.add(left, signed_by(token.sense, right));
    case Kind::times:
      return arithmetic_.multiply(left, right);
    case Kind::caret:
      return arithmetic_.power(left, right);
    case Kind::divide:
      return arithmetic_.divide(left, right);
    default: {
      const Value both[] = {left, right};
      return call(token.is(Sense::ratio) ? Sense::divide : token.sense, 0, both);
    }
  }
}

Value Evaluator::postfix(const Token& token, const Value& value) {
  if (token.is(Sense::factorial)) return arithmetic_.factorial(value);
  if (token.is(Sense::percent)) return arithmetic_.multiply(value, fraction(1, 100));
  if (token.is(Sense::scale)) return arithmetic_.multiply(value, Value(Rational::power_of_ten(token.name)));
  Value angle = value;
  angle.in_degrees = true;
  return angle;
}

Value Evaluator::bracket(const Node& node, Operands members) {
  const Sense sense = tokens_[node.token].sense;
  if (sense == Sense::determinant) return determinant(members);
  if (members.size() > 1) return weighted_sum(members);
  if (members.empty() || sense != tokens_[node.last].sense) return undefined();
  const bool is_function = sense == Sense::absolute || sense == Sense::floor || sense == Sense::ceiling;
  return is_function ? call(sense, 0, members) : members[0];
}

Value Evaluator::determinant(Operands entries) {
  const auto minor = [&](std::size_t a, std::size_t b, std::size_t c, std::size_t d) {
    return arithmetic_.subtract(arithmetic_.multiply(entries[a], entries[d]),
                                arithmetic_.multiply(entries[b], entries[c]));
  };
  if (entries.size() == 4) return minor(0, 1, 2, 3);
  if (entries.size() != 9) return undefined();
  const Value outer = arithmetic_.add(arithmetic_.multiply(entries[0], minor(4, 5, 7, 8)),
                                      arithmetic_.multiply(entries[2], minor(3, 4, 6, 7)));
  return arithmetic_.subtract(outer, arithmetic_.multiply(entries[1], minor(3, 5, 6, 8)));
}

Value Evaluator::call(Sense function, std::uint64_t name, Operands arguments) {
  if (arguments.empty()) return undefined();
  const Value& first = arguments.front();
  const Value& last = arguments.back();
  switch (function) {
    case Sense::opaque:
      return opaque(name, arguments);
    case Sense::floor:
    case Sense::ceiling:
    case Sense::modulo:
    case Sense::gcd:
    case Sense::lcm:
    case Sense::min:
    case Sense::max:
      // At a few points, different step functions would often agree.
      if (std::ranges::any_of(arguments, &Value::varies))
        return opaque(static_cast<std::uint64_t>(function), arguments);
      return call_on_integers(function, arguments);
    default:
      break;
  }
  if (arguments.size() == 2) {
    if (function == Sense::divide) return arithmetic_.divide(first, last);
    if (function == Sense::binomial) return arithmetic_.binomial(first, last);
    if (function == Sense::root) return arithmetic_.power(last, arithmetic_.divide(fraction(1, 1), first));
    if (function == Sense::log)
      return arithmetic_.divide(elementary(Sense::ln, last), elementary(Sense::ln, first));
  }
  if (arguments.size() != 1) return undefined();
  if (function == Sense::square_root) return arithmetic_.power(first, fraction(1, 2));
  if (function == Sense::cube_root) return arithmetic_.power(first, fraction(1, 3));
  if (function != Sense::absolute) return elementary(function, first);
  if (!first.is_real()) return std::abs(first.approximate);
  return first.real() < 0 ? Arithmetic::negate(first) : first;
}

Value Evaluator::call_on_integers(Sense function, Operands arguments) {
  Value result = arguments.front();
  if (function == Sense::floor || function == Sense::ceiling) {
    if (arguments.size() != 1) return undefined();
    return function == Sense::floor ? arithmetic_.floor(result)
                                    : Arithmetic::negate(arithmetic_.floor(Arithmetic::negate(result)));
  }
  if (arguments.size() == 1) return undefined();
  for (const Value& next : arguments.subspan(1)) {
    if (function == Sense::modulo) {
      result = arithmetic_.remainder(result, next);
    } else if (function == Sense::gcd) {
      result = arithmetic_.gcd(result, next);
    } else if (function == Sense::lcm) {
      result = arithmetic_.divide(arithmetic_.multiply(result, next), arithmetic_.gcd(result, next));
    } else if ((next.real() < result.real()) == (function == Sense::min)) {
      result = next;
    }
  }
  return result;
}

// A pseudo-random smooth function, so that equal arguments give equal values.
Value Evaluator::opaque(std::uint64_t name, Operands arguments) const {
  const Complex sum = weighted_sum(arguments);
  const double phase = random_weight(~name, point_.index) * (sum.real() + std::numbers::e * sum.imag() + 1);
  Value value(random_weight(name, point_.index) + std::sin(phase) / 4);
  value.varies = true;
  return value;
}

}  // namespace libreward::math
