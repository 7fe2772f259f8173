#include "math/answer_tokens.h"

#include <algorithm>

#include "math/characters.h"
#include "math/literals.h"
#include "math/number_words.h"
#include "math/vocabulary.h"
#include "math/wording.h"

namespace libreward::math {
namespace {

using Run = std::span<const Token>;

constexpr std::size_t max_unit_words = 6;

bool is_conjunction(const Token& token, std::string_view text) {
  const std::string_view word = token.in(text);
  return token.is(Kind::word) && (word == "or" || word == "OR" || word == "或" || word == "或者" ||
                                  (word.size() <= 3 && has_role(word, Role::lists)));
}

bool may_be_unit(const Token& word, std::string_view text, bool is_first) {
  const std::string_view written = word.in(text);
  // "9 multiples" counts them, and "5 cm squared" squares the unit.
  if (written == "multiples" || (!is_first && (written == "squared" || written == "cubed"))) return true;
  const bool is_plain = word.is(Sense::none) || word.is(Sense::unit) || word.is(Sense::times) ||
                        word.is(Sense::label) || (word.is(Sense::of) && !is_first);
  return is_plain && !qualifies(written) && value_of_number_word(written) < 0;
}

bool awaits_exponent(Run before) {
  while (!before.empty() &&
         (before.back().is(Sense::minus) || (before.back().is(Kind::open) && before.back().is(Sense::group))))
    before = before.first(before.size() - 1);
  return !before.empty() && before.back().is(Kind::caret);
}

// The tokens of the unit at the front of `rest`: "square units", "km/h", "m s^{-1}", "^{th}" or "(apples)".
std::size_t unit_tokens(Run rest, std::string_view text) {
  std::size_t size = 0, words = 0, depth = 0;
  for (std::size_t at = 0; at < rest.size() && words <= max_unit_words; ++at) {
    const Token& token = rest[at];
    const Run before = rest.first(at);
    const bool is_exponent =
        words > 0 && (token.is(Kind::number) || token.is(Sense::minus)) && awaits_exponent(before);
    const bool is_micro = token.in(text) == "\\mu" && at + 1 < rest.size() && rest[at + 1].in_text;
    const bool is_word =
        token.is(Kind::word) || is_micro ||
        (token.is(Kind::variable) && at > 0 &&
         (token.in_text || (words > 0 && (before.back().is(Kind::divide) || token.in(text) == "a"))));
    if (is_word) {
      if (is_conjunction(token, text) || !may_be_unit(token, text, words++ == 0)) break;
    } else if (token.is(Kind::open) && (token.is(Sense::group) || token.is(Sense::round))) {
      ++depth;
    } else if (token.is(Kind::close) && depth > 0) {
      --depth;
    } else if (!token.is(Kind::caret) && !token.is(Sense::divide) && !token.is(Kind::times) &&
               !token.is(Sense::degree) && !is_exponent && token.in(text) != ".") {
      break;
    }
    if (depth == 0 && words > 0 && !token.is_operator()) size = at + 1;
  }
  return words <= max_unit_words ? size : 0;
}

// {x | x > 1} is its condition.
void drop_set_builder(std::vector<Token>& list, std::string_view text) {
  if (list.size() < 5 || !list[0].is(Sense::set) || !list[1].is(Kind::variable) ||
      !list.back().is(Sense::set))
    return;
  const std::size_t bar = list[2].is(Sense::element) && list[3].is(Sense::reals) ? 4 : 2;
  const std::string_view written = list[bar].in(text);
  if (written != "|" && written != ":" && written != "\\mid") return;
  list.pop_back();
  list.erase(list.begin(), list.begin() + static_cast<std::ptrdiff_t>(bar) + 1);
  for (Token& token : list) {
    if (token.is(Sense::absolute)) token.kind = Kind::unknown;
  }
}

// What leads up to the formula: "approximately", "≈", or a name in words as in "Area = 5".
void drop_lead(std::vector<Token>& list, std::string_view text) {
  const auto is_word = [](const Token& token) { return token.is(Kind::word); };
  auto start = std::ranges::find_if_not(list, is_word);
  if (start == list.end()) return;
  const bool is_named = (start->is(Sense::equal) || start->is(Sense::approximately)) &&
                        !qualifies(text.substr(0, start->start));
  if (is_named) {
    ++start;
  } else if (!std::all_of(list.begin(), start,
                          [&](const Token& word) { return has_role(word.in(text), Role::fills); })) {
    return;
  }
  list.erase(list.begin(), start);
}

}  // namespace

bool undress(Tokens& tokens, std::string_view text, Reading& reading) {
  std::vector<Token>& list = tokens.list;
  std::erase_if(list, [&](const Token& token) { return token.is(Kind::pause) && !token.is(Sense::row); });
  while (!list.empty() && (list.back().is(Kind::stop) || list.back().is(Kind::comma) ||
                           list.back().is(Kind::pause) || list.back().is(Kind::times)))
    list.pop_back();
  while (!list.empty() && (list[0].is(Kind::times) || list[0].in(text) == "\"" || list[0].in(text) == "₹"))
    list.erase(list.begin());
  drop_lead(list, text);
  drop_set_builder(list, text);
  read_in_words(tokens, text);
  std::vector<Token> kept;
  for (std::size_t at = 0; at < list.size(); ++at) {
    Token token = list[at];
    if (const std::size_t unit =
            !kept.empty() && kept.back().ends_operand() ? unit_tokens(Run(list).subspan(at), text) : 0) {
      const Run words = Run(list).subspan(at, unit);
      const auto known = std::ranges::find(words, Sense::unit, &Token::sense);
      if (known != words.end()) reading.measure = known->measure;
      at += unit - 1;
      // "2 hours 30 minutes" is no product.
      if (at + 1 < list.size() && list[at + 1].starts_operand()) return false;
      continue;
    }
    if (is_conjunction(token, text) || token.is(Kind::pause)) token.kind = Kind::comma;
    if (token.is(Kind::comma) && !kept.empty() && kept.back().is(Kind::comma)) continue;
    if (token.is_literal() && token.measure != 0) reading.measure = token.measure;
    if (token.is_literal() && tokens.literal(token).base > 0) {
      const std::string_view written = token.in(text);
      reading.base = tokens.literal(token).base;
      tokens.literals[token.name].value =
          Rational::from_digits(written.substr(0, count_leading(written, is_digit)));
    }
    kept.push_back(token);
  }
  list = std::move(kept);
  return std::ranges::none_of(list, &Token::is_gap);
}

bool take_bare_unit(Tokens& tokens, std::string_view text, Reading& reading) {
  constexpr std::string_view other_units[] = {"N",  "J",  "K",       "V",  "W",  "Hz", "Pa", "kJ",
                                              "kW", "eV", "\\Omega", "st", "nd", "rd", "th"};
  std::vector<Token>& list = tokens.list;
  const auto last_relation = std::ranges::find(list.rbegin(), list.rend(), Kind::relation, &Token::kind);
  const auto unit = std::ranges::find(last_relation.base(), list.end(), Kind::variable, &Token::kind);
  if (unit == list.end() || unit == list.begin() || !(unit - 1)->ends_operand()) return false;
  std::string_view rest = text.substr(unit->start);
  const std::string_view letters =
      rest.starts_with("\\Omega") ? unit->in(text) : rest.substr(0, count_leading(rest, is_letter));
  const Meaning* meaning = meaning_of_word(caseless_name_of(letters));
  const bool is_unit =
      (meaning && meaning->sense == Sense::unit) || std::ranges::count(other_units, letters) > 0;
  const bool is_temperature = (unit - 1)->is(Sense::degree) && (letters == "C" || letters == "F");
  if (!is_temperature && (!is_unit || (letters.size() == 1 && !unit->spaced))) return false;
  rest.remove_prefix(letters.size());
  if (take(rest, "/")) rest.remove_prefix(count_leading(rest, is_letter));
  for (const std::string_view power : {"^2", "^3", "^{2}", "^{3}", "²", "³"}) take(rest, power);
  if (rest.find_first_not_of(" .$\\)*") != std::string_view::npos) return false;
  reading.measure = meaning ? meaning->measure : 0;
  list.erase(unit, list.end());
  return true;
}

}  // namespace libreward::math
