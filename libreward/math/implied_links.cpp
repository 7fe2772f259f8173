#include "math/implied_links.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "math/characters.h"
#include "math/value.h"

namespace libreward::math {
namespace {

using Run = std::span<const Token>;

constexpr std::size_t max_unit_words = 2;
constexpr std::size_t max_side_tokens = 64;

template <class... Words>
constexpr auto names_of(Words... words) {
  return std::array{name_of(words)...};
}

constexpr auto lead_ins = names_of("which", "that", "this", "will", "would", "also");
constexpr auto verbs =
    names_of("is", "are", "was", "be", "equals", "equal", "gives", "give", "yields", "makes", "make",
             "leaves", "becomes", "totals", "produces", "comes", "results", "amounts", "evaluates",
             "simplifies", "reduces", "works", "adds", "sums");
constexpr auto fillers =
    names_of("equal", "to", "in", "out", "up", "us", "just", "simply", "exactly", "indeed", "also");
constexpr auto estimates = names_of("about", "approximately", "roughly", "around", "nearly");
constexpr auto object_takers =
    names_of("of", "in", "by", "to", "for", "from", "with", "into", "at", "on", "between", "over", "than",
             "after", "before", "when", "if", "adding", "subtracting", "substituting", "add", "subtract",
             "divide", "divides", "dividing");
constexpr auto value_nouns = names_of("value", "result", "total");
// After a number, these make it a comparison, a count of something else or one case of several.
constexpr auto qualifiers =
    names_of("more", "less", "fewer", "short", "away", "above", "below", "greater", "larger", "smaller",
             "too", "or", "with", "when", "if", "in", "of", "digit", "digits", "terms", "factors", "raised");

bool is_one_of(const Token& token, const auto& names) {
  return token.is(Kind::word) && std::ranges::find(names, token.name) != names.end();
}

bool is_plain_word(const Token& token) { return token.is(Kind::word) && !token.is(Sense::joiner); }

bool is_noun(const Token& token) {
  return is_plain_word(token) && !token.alters_number() && !is_one_of(token, verbs) &&
         !is_one_of(token, lead_ins);
}

// Drops the leading tokens that `matches` accepts, up to `most` of them.
bool skip(Run& rest, std::size_t most, const auto& matches) {
  const std::size_t size = rest.size();
  while (!rest.empty() && size - rest.size() < most && matches(rest[0])) rest = rest.subspan(1);
  return rest.size() < size;
}

bool is_pause(const Token& token) { return token.is(Kind::pause); }
bool is_comma(const Token& token) { return token.is(Kind::comma); }

std::optional<Sense> take_link(Run& rest) {
  const auto take = [&](const auto& names, std::size_t most) {
    return skip(rest, most, [&](const Token& token) { return is_one_of(token, names); });
  };
  const bool after_comma = skip(rest, 1, is_comma);
  skip(rest, max_unit_words, is_noun);
  if (skip(rest, 1, [](const Token& token) { return token.is(Kind::stop) && token.is(Sense::equal); }))
    return after_comma ? std::nullopt : std::optional(Sense::equal);
  if ((!take(lead_ins, 2) && after_comma) || !take(verbs, 1)) return std::nullopt;
  take(fillers, 3);
  if (!take(estimates, 1)) return Sense::equal;
  take(fillers, 2);
  return Sense::approximately;
}

bool qualifies_result(const Token& token) { return token.alters_number() || is_one_of(token, qualifiers); }

// A constant that nothing continues.
bool starts_with_result(Run rest, bool wants_one_number) {
  skip(rest, 2, is_pause);
  std::size_t numbers = 0;
  const bool has_side = skip(rest, max_side_tokens, [&](const Token& token) {
    numbers += token.is_literal() ? 1 : 0;
    return !token.is_gap() && !token.is(Kind::relation) && !is_comma(token) && !token.is(Kind::variable);
  });
  if (!has_side || numbers == 0 || (wants_one_number && numbers > 1)) return false;

  const bool ends_formula = skip(rest, 2, is_pause);
  skip(rest, max_unit_words,
       [](const Token& token) { return is_plain_word(token) && !qualifies_result(token); });
  const bool ends_clause = skip(rest, 1, is_comma);
  skip(rest, 2, is_pause);
  if (rest.empty()) return true;
  if (rest[0].doubtful || qualifies_result(rest[0])) return false;
  return ends_clause ? !rest[0].is_literal() : rest[0].is_gap() || (ends_formula && rest[0].starts_operand());
}

// A noun after it must be one of its units, as in "6 girls + 12 boys" and unlike "the 3 × 4 grid".
bool ends_in_calculation(Run before, std::span<const Literal> literals, bool has_noun) {
  auto token = std::find_if_not(before.rbegin(), before.rend(), is_pause);
  if (token == before.rend() || !token->ends_operand()) return false;
  bool has_operation = false;
  int depth = 0;
  for (; token != before.rend() && !token->is_gap() && !token->is(Kind::relation); ++token) {
    if (token->is(Kind::variable)) return false;
    has_noun &= !token->has_unit;
    depth += token->is(Kind::close) ? 1 : token->is(Kind::open) ? -1 : 0;
    if (depth < 0 || (depth == 0 && is_comma(*token))) break;
    const bool is_binary = token->is_operator() && token + 1 != before.rend() && token[1].ends_operand();
    // 120 / 4 is a division, but the 1/3 of "1/3 is 20 pens" is a share of something.
    const bool is_division = token->is(Kind::fraction) && Value(literals[token->name].value).real() > 1;
    has_operation |= is_binary || is_division || token->is(Kind::prefix) || token->is(Kind::two_operands) ||
                     token->is(Sense::factorial);
  }
  const bool ends_condition = token != before.rend() && token->is(Kind::relation) && !token->is(Sense::equal);
  return has_operation && !has_noun && !ends_condition;
}

}  // namespace

std::optional<ImpliedLink> implied_link(Run before, Run rest, std::span<const Literal> literals) {
  Run after = rest;
  const std::optional<Sense> sense = take_link(after);
  const std::size_t size = rest.size() - after.size();
  if (!sense) return std::nullopt;
  // After an arrow or a comma, a calculation may be the next step.
  if (!starts_with_result(after, rest[size - 1].is(Kind::stop) || is_comma(rest[0]))) return std::nullopt;
  if (!ends_in_calculation(before, literals, is_noun(rest[0]) && !rest[0].is(Sense::unit)))
    return std::nullopt;
  Token relation = rest[0];
  relation.kind = Kind::relation;
  relation.sense = *sense;
  return ImpliedLink{relation, size};
}

bool takes_object(Run phrase) {
  if (phrase.size() > 1 && phrase.back().name == name_of("the")) phrase = phrase.first(phrase.size() - 1);
  const bool names_value =
      phrase.size() > 1 && phrase.back().is(Sense::of) && is_one_of(phrase[phrase.size() - 2], value_nouns);
  return !names_value && is_one_of(phrase.back(), object_takers);
}

}  // namespace libreward::math
