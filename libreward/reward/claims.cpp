#include "reward/claims.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_set>

#include "math/formulas.h"
#include "text/squeezed.h"

namespace libreward {
namespace {

// Far more than any policy writes. It bounds the memory for the claims of one text.
constexpr std::size_t max_read_bytes = std::size_t{1} << 20;

float rarity_of(const Claim& claim) {
  constexpr float of_expressions = 2;
  constexpr float of_equations = 6;
  constexpr float of_fractions = 6;
  constexpr double large = 1000;
  if (claim.kind == Claim::Kind::expression) return of_expressions;
  if (claim.kind == Claim::Kind::equation) return of_equations;
  if (!claim.is_integer) return of_fractions;
  return static_cast<float>(std::log2(2 + std::min(std::abs(claim.value), large)) - 1);
}

// Visits those that lie in `span` and belong to `step`, as an earlier step must not change afterwards.
void for_each_inside(std::vector<Mention>& mentions, Span span, std::uint32_t step, const auto& visit) {
  const auto end_of = [](const Mention& mention) { return mention.span.end; };
  auto past = std::ranges::upper_bound(mentions, span.end, {}, end_of);
  for (; past != mentions.begin() && past[-1].span.end > span.start && past[-1].step == step; --past) {
    if (past[-1].span.start >= span.start) visit(past[-1]);
  }
}

// An equation that means what an earlier one did, in other words, is a valid rearrangement, as `2x = 6` is of
// `2x + 4 = 10`. Saying the same again verifies nothing.
void verify_rearrangements(std::string_view text, std::vector<Mention>& mentions) {
  std::unordered_set<std::uint64_t> meanings;
  std::unordered_set<std::string> spellings;
  for (Mention& mention : mentions) {
    if (!mention.is_equation) continue;
    mention.is_new_equation = spellings.insert(Squeezed(mention.span.of(text)).text).second;
    if (meanings.insert(mention.fingerprint).second || !mention.is_new_equation) continue;
    for_each_inside(mentions, mention.span, mention.step,
                    [&](Mention& inner) { inner.verified |= &inner == &mention || !inner.is_numeral; });
  }
}

// The numbers of a check's left side, or that side itself if it is only a number.
void mark_inputs(std::vector<Mention>& mentions, Span check, std::uint32_t step) {
  Span side{check.start, check.start};
  for_each_inside(mentions, check, step, [&](const Mention& inner) {
    if (inner.span.start == check.start && !inner.is_equation) side.end = std::max(side.end, inner.span.end);
  });
  std::size_t parts = 0;
  for_each_inside(mentions, side, step, [&](const Mention&) { ++parts; });
  for_each_inside(mentions, side, step, [&](Mention& inner) {
    const bool is_whole = inner.span.start == side.start && inner.span.end == side.end;
    inner.is_input = inner.is_numeral && !inner.in_algebra && (!is_whole || parts == 1);
  });
}

}  // namespace

bool TextClaims::states(std::uint64_t fingerprint) const {
  return std::ranges::binary_search(fingerprints, fingerprint);
}

std::size_t TextClaims::bytes() const {
  return mentions.capacity() * sizeof(Mention) + checks.capacity() * sizeof(StepCheck) +
         fingerprints.capacity() * sizeof(std::uint64_t);
}

std::uint32_t step_ending_at(std::span<const Step> steps, std::size_t end) {
  const auto past = std::ranges::lower_bound(steps, end, {}, &Step::start) - steps.begin();
  return static_cast<std::uint32_t>(std::max<std::ptrdiff_t>(past - 1, 0));
}

TextClaims read_claims(std::string_view text, std::span<const Step> steps, const std::vector<bool>& counts) {
  TextClaims claims;
  if (steps.empty()) return claims;
  const Formulas formulas = read_formulas(text.substr(0, max_read_bytes));
  for (const Claim& claim : formulas.claims) {
    const std::uint32_t step = step_ending_at(steps, claim.end);
    if (!counts[step]) continue;
    const bool is_equation = claim.kind == Claim::Kind::equation;
    claims.mentions.push_back(
        {.span = {claim.start, claim.end},
         .fingerprint = claim.fingerprint,
         .step = step,
         .rarity = rarity_of(claim),
         .is_numeral = claim.kind == Claim::Kind::numeral || claim.kind == Claim::Kind::operand,
         .is_sum = claim.kind == Claim::Kind::value && claim.is_integer && claim.size > 1,
         .has_variables = is_equation || claim.kind == Claim::Kind::expression,
         .is_equation = is_equation});
  }
  verify_rearrangements(text, claims.mentions);
  for (const Mention& mention : claims.mentions) {
    if (mention.has_variables)
      for_each_inside(claims.mentions, mention.span, mention.step,
                      [](Mention& inner) { inner.in_algebra = true; });
  }

  std::set<std::tuple<std::uint64_t, std::uint64_t, std::uint64_t, bool>> distinct;
  std::size_t checked_to = 0;
  for (const Check& check : formulas.checks) {
    const std::uint32_t step = step_ending_at(steps, check.end);
    if (!counts[step] || (check.idle && check.holds)) continue;
    StepCheck read{{check.start, check.end}, check.left, check.right, 0, step, check.holds};
    bool left_is_sum = false;
    bool right_is_sum = false;
    std::size_t inputs = 0;
    bool returns_input = false;
    if (check.start >= checked_to) mark_inputs(claims.mentions, read.span, step);
    checked_to = check.end;
    for_each_inside(claims.mentions, read.span, step, [&](Mention& inner) {
      read.numbers += inner.fingerprint;
      inputs += inner.is_input ? 1 : 0;
      returns_input |= inner.is_input && inner.fingerprint == check.right;
      inner.in_check = true;
      inner.refuted |= !check.holds;
      inner.verified |= check.holds && (inner.fingerprint == check.left || inner.fingerprint == check.right);
      if (inner.fingerprint == check.right) read.rarity = inner.rarity;
      left_is_sum |= inner.fingerprint == check.left && !inner.is_numeral;
      right_is_sum |= inner.fingerprint == check.right && !inner.is_numeral;
    });
    // With two numbers it may be chance, as in `12 - 6 = 6`.
    read.is_circular = returns_input && inputs > 2;
    if (right_is_sum && !left_is_sum) std::swap(read.left, read.right);
    if (distinct.emplace(check.left, check.right, read.numbers, check.holds).second)
      claims.checks.push_back(read);
  }

  for (const Mention& mention : claims.mentions) {
    if (!mention.refuted) claims.fingerprints.push_back(mention.fingerprint);
  }
  std::ranges::sort(claims.fingerprints);
  claims.fingerprints.erase(std::ranges::unique(claims.fingerprints).begin(), claims.fingerprints.end());
  return claims;
}

}  // namespace libreward
