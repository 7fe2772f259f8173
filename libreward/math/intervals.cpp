#include "math/intervals.h"

#include <algorithm>

namespace libreward::math {
namespace {

using Shape = Form::Shape;

bool ascends(Sense relation) { return relation == Sense::less || relation == Sense::at_most; }
bool is_order(Sense relation) { return ascends(relation) || ascends(reversed(relation)); }

// `bound` stands in `relation` to the points of the interval. False for an infinity on the wrong side.
bool limit(Interval& interval, const Form& bound, Sense relation) {
  if (bound.is(Shape::infinity)) return (bound.samples[0].real() < 0) == ascends(relation);
  (ascends(relation) ? interval.low : interval.high) = &bound;
  (ascends(relation) ? interval.has_low : interval.has_high) =
      relation == Sense::at_most || relation == Sense::at_least;
  return bound.is(Shape::scalar);
}

bool add(Region& region, const Form& form);

bool add_chain(Region& region, const Form& chain) {
  const std::vector<Form>& sides = chain.members;
  const std::size_t at = sides.size() == 2 && sides[0].is_variable ? 0 : 1;
  if (sides.size() > 3 || !sides[at].is_variable ||
      (region.variable && region.variable->spelling != sides[at].spelling))
    return false;
  region.variable = &sides[at];
  if (sides.size() == 2) {
    const Form& other = sides[1 - at];
    if (chain.relations[0] == Sense::element) return add(region, other);
    if (chain.relations[0] == Sense::equal) region.intervals.push_back({&other, &other, true, true});
    if (chain.relations[0] == Sense::unequal)
      region.intervals.insert(region.intervals.end(), {{nullptr, &other}, {&other, nullptr}});
    if (chain.relations[0] == Sense::equal || chain.relations[0] == Sense::unequal) return true;
  }
  if (!std::ranges::all_of(chain.relations, is_order) ||
      ascends(chain.relations.front()) != ascends(chain.relations.back()))
    return false;
  Interval& interval = region.intervals.emplace_back();
  return (at == 0 || limit(interval, sides[0], chain.relations[0])) &&
         (at + 1 == sides.size() || limit(interval, sides[at + 1], reversed(chain.relations[at])));
}

bool add(Region& region, const Form& form) {
  if (form.is(Shape::chain)) return add_chain(region, form);
  if (form.is(Shape::reals)) {
    region.intervals.emplace_back();
    return true;
  }
  if (form.is(Shape::set) || form.is(Shape::set_union)) {
    return std::ranges::all_of(form.members, [&](const Form& member) {
      if (form.open != Sense::set || !member.is(Shape::scalar)) return add(region, member);
      region.intervals.push_back({&member, &member, true, true});
      return true;
    });
  }
  if (!form.is(Shape::tuple) || form.members.size() != 2 ||
      (form.open != Sense::round && form.open != Sense::square))
    return false;
  Interval& interval = region.intervals.emplace_back();
  return limit(interval, form.members[0], form.open == Sense::square ? Sense::at_most : Sense::less) &&
         limit(interval, form.members[1], form.close == Sense::square ? Sense::at_least : Sense::greater);
}

}  // namespace

Sense reversed(Sense relation) {
  switch (relation) {
    case Sense::less:
      return Sense::greater;
    case Sense::greater:
      return Sense::less;
    case Sense::at_most:
      return Sense::at_least;
    case Sense::at_least:
      return Sense::at_most;
    default:
      return relation;
  }
}

bool describes_region(const Form& form) {
  if (form.is(Shape::set)) return std::ranges::any_of(form.members, describes_region);
  return form.is(Shape::reals) || form.is(Shape::set_union) ||
         (form.is(Shape::chain) && (is_order(form.relations[0]) || form.relations[0] == Sense::unequal ||
                                    form.relations[0] == Sense::element));
}

std::optional<Region> region_of(const Form& form) {
  Region region;
  return add(region, form) ? std::optional(region) : std::nullopt;
}

}  // namespace libreward::math
