#include "math/equivalence.h"

#include <algorithm>
#include <cmath>

#include "math/intervals.h"

namespace libreward::math {
namespace {

using Shape = Form::Shape;

constexpr std::size_t max_set_members = 64;

const Value& sample(const Form& form, std::size_t index) {
  return form.samples[form.is_constant() ? 0 : index];
}

// Where a sample has no real value, an identity such as √x √y = √(xy) is not meant to hold.
bool is_comparable(const Value& one, const Value& other, std::size_t index) {
  return one.is_defined() && other.is_defined() &&
         (index < positive_samples || (one.is_real() && other.is_real()));
}

bool same_constant(const Value& one, const Value& other) {
  // At this size, eleven digits say nothing about the last one.
  const bool is_blurred =
      one.exact.has_value() != other.exact.has_value() && std::abs(one.approximate) > 1e10;
  return !is_blurred && same_value(one, other);
}

bool same_scalar(const Form& given, const Form& gold) {
  if (given.spelling == gold.spelling) return true;
  if (given.is_constant() && gold.is_constant()) {
    if (same_constant(given.samples[0], gold.samples[0])) return true;
    // A problem that asks "what per cent" has the answer 35 as well as 35%.
    const Value hundredfold =
        Arithmetic().multiply((given.is_percent ? given : gold).samples[0], Value(Rational(100)));
    return given.is_percent != gold.is_percent &&
           same_constant(hundredfold, (given.is_percent ? gold : given).samples[0]);
  }
  std::size_t agreeing = 0;
  for (std::size_t index = 0; index < std::max(given.samples.size(), gold.samples.size()); ++index) {
    if (!is_comparable(sample(given, index), sample(gold, index), index)) continue;
    if (!same_value(sample(given, index), sample(gold, index))) return false;
    ++agreeing;
  }
  return agreeing >= 2;
}

template <class Member>
bool same_in_any_order(const std::vector<Member>& given, const std::vector<Member>& gold, const auto& same) {
  if (given.size() != gold.size() || gold.size() > max_set_members) return false;
  std::vector<const Member*> unmatched;
  unmatched.reserve(gold.size());
  for (const Member& member : gold) unmatched.push_back(&member);
  return std::ranges::all_of(given, [&](const Member& member) {
    const auto match =
        std::ranges::find_if(unmatched, [&](const Member* other) { return same(member, *other); });
    if (match == unmatched.end()) return false;
    unmatched.erase(match);
    return true;
  });
}

bool same_in_order(const Form& given, const Form& gold) {
  return std::ranges::equal(given.members, gold.members, equivalent);
}

bool same_tuple(const Form& given, const Form& gold) {
  const std::size_t size = gold.members.size();
  const auto is_vector = [&](const Form& form) { return form.rows == 1 || form.rows == size; };
  if (given.open == Sense::matrix && gold.open == Sense::matrix)
    return given.rows == gold.rows && same_in_order(given, gold);
  // Two members in square brackets are an interval.
  const auto is_point = [&](const Form& form) {
    return is_vector(form) && form.open == form.close && (size > 2 || form.open != Sense::square);
  };
  return ((given.open == gold.open && given.close == gold.close) || (is_point(given) && is_point(gold))) &&
         same_in_order(given, gold);
}

bool is_equality(Sense relation) { return relation == Sense::equal || relation == Sense::approximately; }

bool is_name(const Form& form) {
  return form.is_variable || form.is_call ||
         (form.is(Shape::tuple) && std::ranges::all_of(form.members, &Form::is_variable));
}

bool is_assignment(const Form& form) {
  return form.is(Shape::chain) && is_name(form.members[0]) &&
         (std::ranges::all_of(form.relations, is_equality) || form.relations == std::vector{Sense::element});
}

// The value that a chain such as `n = 84 - 9 = 75` or `1/3 ≈ 0.33` arrives at, if it agrees with itself.
const Form* value_of(const Form& chain, bool allows_quantity) {
  const std::vector<Form>& sides = chain.members;
  if (is_assignment(chain) && sides.size() == 2) return &sides[1];
  if (!std::ranges::all_of(chain.relations, is_equality)) return nullptr;
  const bool is_named =
      is_name(sides[0]) || (allows_quantity && sides[0].is_quantity && sides.back().is_constant() &&
                            !sides.back().samples[0].is_zero());
  const Form* value = &sides[is_named ? 1 : 0];
  if (!is_named && !value->is_constant()) return nullptr;
  for (std::size_t index = is_named ? 2 : 1; index < sides.size(); ++index) {
    const Form& next = sides[index];
    if (!value->is_constant() || equivalent(next, *value)) {
      value = &next;
    } else if (!next.is_constant() ||
               !(std::abs(next.samples[0].approximate / value->samples[0].approximate - 1.0) < 0.01) ||
               (chain.relations[index - 1] == Sense::equal && next.samples[0].integer())) {
      return nullptr;
    }
  }
  return value;
}

// Whether the differences of the sides are multiples of each other, with a sign that keeps the direction.
bool same_relation(const Form& given, const Form& gold) {
  const auto is_link = [](const Form& chain) {
    return chain.members.size() == 2 && chain.members[0].is(Shape::scalar) &&
           chain.members[1].is(Shape::scalar) &&
           !(chain.members[0].is_constant() && chain.members[1].is_constant());
  };
  if (!is_link(given) || !is_link(gold)) return false;
  Arithmetic arithmetic;
  std::vector<Value> ratios;
  for (std::size_t index = 0;
       index < std::max(gold.members[0].samples.size(), gold.members[1].samples.size()); ++index) {
    const Value one = arithmetic.subtract(sample(given.members[0], index), sample(given.members[1], index));
    const Value other = arithmetic.subtract(sample(gold.members[0], index), sample(gold.members[1], index));
    if (is_comparable(one, other, index)) ratios.push_back(arithmetic.divide(one, other));
  }
  const auto is_the_ratio = [&](const Value& ratio) { return same_value(ratio, ratios[0]); };
  if (ratios.size() < 2 || ratios[0].is_zero() || !std::ranges::all_of(ratios, is_the_ratio)) return false;
  return (ratios[0].real() > 0 ? given.relations[0] : reversed(given.relations[0])) == gold.relations[0];
}

bool same_chain(const Form& given, const Form& gold) {
  if ((given.relations == gold.relations && same_in_order(given, gold)) || same_relation(given, gold))
    return true;
  if (!is_assignment(given) || !is_assignment(gold)) return false;
  const Form &one = given.members[0], &other = gold.members[0];
  const Form *given_value = value_of(given, false), *gold_value = value_of(gold, false);
  return (one.is_call || other.is_call || equivalent(one, other)) && given_value && gold_value &&
         equivalent(*given_value, *gold_value);
}

bool same_end(const Form* given, const Form* gold) {
  return given && gold ? equivalent(*given, *gold) : given == gold;
}

bool same_region(const Region& given, const Region& gold) {
  return (!given.variable || !gold.variable || equivalent(*given.variable, *gold.variable)) &&
         same_in_any_order(given.intervals, gold.intervals, [](const Interval& one, const Interval& other) {
           return one.has_low == other.has_low && one.has_high == other.has_high &&
                  same_end(one.low, other.low) && same_end(one.high, other.high);
         });
}

bool same_set(const Form& given, const Form& gold) {
  if (names_differ(gold) && !names_differ(given)) return same_in_order(given, gold);
  return same_in_any_order(given.members, gold.members, equivalent);
}

bool same_shape(const Form& given, const Form& gold) {
  switch (gold.shape) {
    case Shape::scalar:
      return same_scalar(given, gold);
    case Shape::infinity:
      return given.samples[0].real() == gold.samples[0].real();
    case Shape::reals:
      return true;
    case Shape::tuple:
      return same_tuple(given, gold);
    case Shape::ratio:
      return same_in_order(given, gold);
    case Shape::set:
      return same_set(given, gold);
    case Shape::set_union:
      return same_in_any_order(given.members, gold.members, equivalent);
    case Shape::chain:
      return same_chain(given, gold);
  }
  return false;
}

bool is_ratio_of(const Form& ratio, const Form& fraction) {
  if (!ratio.is(Shape::ratio) || ratio.members.size() != 2 ||
      !std::ranges::all_of(ratio.members, &Form::is_constant) || !fraction.is_constant() ||
      !fraction.is_fraction) {
    return false;
  }
  return same_value(Arithmetic().divide(ratio.members[0].samples[0], ratio.members[1].samples[0]),
                    fraction.samples[0]);
}

bool is_point(const Form& form) {
  return form.is(Shape::tuple) && form.open == Sense::round && form.close == Sense::round;
}

}  // namespace

bool names_differ(const Form& set) {
  return set.members.size() > 1 && std::ranges::all_of(set.members, is_assignment) &&
         !equivalent(set.members[0].members[0], set.members[1].members[0]);
}

bool equivalent(const Form& given, const Form& gold) {
  if (given.shape == gold.shape && same_shape(given, gold)) return true;
  if (describes_region(given) || describes_region(gold)) {
    const std::optional<Region> one = region_of(given), other = region_of(gold);
    if (one && other) return same_region(*one, *other);
  }
  if (given.shape == gold.shape) return false;
  if (const Form* value = given.is(Shape::chain) ? value_of(given, true) : nullptr)
    return equivalent(*value, gold) ||
           (value != &given.members.back() && equivalent(given.members.back(), gold));
  if (const Form* value = is_assignment(gold) ? value_of(gold, false) : nullptr)
    return equivalent(given, *value);
  if (given.is(Shape::set) && is_point(gold)) return given.open == Sense::none && same_in_order(given, gold);
  if (gold.is(Shape::set) && is_point(given)) return names_differ(gold) && same_in_order(given, gold);
  return is_ratio_of(given, gold) || is_ratio_of(gold, given);
}

}  // namespace libreward::math
