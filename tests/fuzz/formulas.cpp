#include "math/formulas.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "target.h"
#include "work.h"

namespace libreward {
namespace {

auto key(const Claim& claim) { return std::tuple(claim.start, claim.end, claim.fingerprint, claim.kind); }
auto key(const Check& check) { return std::tuple(check.start, check.end, check.holds, check.idle); }
Span key(const Span& span) { return span; }

template <class Item>
void check_items(const std::vector<Item>& whole, const std::vector<Item>& of_prefix, std::size_t bytes,
                 std::size_t prefix_bytes) {
  require(std::ranges::is_sorted(whole, {}, &Item::end), "what is read ascends by its end");
  for (const Item& item : whole) require(item.start < item.end && item.end <= bytes, "a span is in its text");
  const auto later = std::ranges::upper_bound(whole, prefix_bytes, {}, &Item::end);
  const auto same = [](const Item& one, const Item& other) { return key(one) == key(other); };
  require(std::equal(whole.begin(), later, of_prefix.begin(), of_prefix.end(), same),
          "no later text matters");
}

// The end of the first line or sentence past the middle.
std::size_t cut_of(std::string_view text) {
  std::size_t cut = text.size();
  for (const std::string_view end : {"\n", ". ", "。"}) {
    if (const std::size_t at = text.find(end, text.size() / 2); at != text.npos)
      cut = std::min(cut, at + end.size());
  }
  return cut;
}

}  // namespace

void check_properties(std::string_view input) {
  Formulas whole;
  require_linear_work(input.size(), [&] { whole = read_formulas(input); });
  const std::size_t cut = cut_of(input);
  const Formulas prefix = read_formulas(input.substr(0, cut));
  check_items(whole.claims, prefix.claims, input.size(), cut);
  check_items(whole.checks, prefix.checks, input.size(), cut);
  check_items(whole.unread, prefix.unread, input.size(), cut);
  for (const Claim& claim : whole.claims)
    require(claim.kind != Claim::Kind::numeral || !std::isnan(claim.value), "a numeral has a value");
}

}  // namespace libreward
