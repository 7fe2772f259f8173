#include "math/prose.h"

#include <algorithm>
#include <optional>
#include <span>

#include "math/characters.h"
#include "math/implied_links.h"

namespace libreward::math {
namespace {

using Run = std::span<const Token>;

constexpr std::size_t max_unit_words = 5;
constexpr std::size_t max_remark_tokens = 8;

bool is_word(const Token& token) { return token.is(Kind::word); }

// The tokens of one part of a phrase: a word, "/hour", the exponent of a unit, or "(for Tom)".
std::size_t phrase_part(Run rest, const Token* previous_word) {
  if (is_word(rest[0])) return 1;
  if (rest.size() < 3) return 0;
  if ((rest[0].is(Kind::divide) || rest[0].is(Sense::minus)) && is_word(rest[1]) && !rest[1].spaced) return 2;
  if (rest[0].is(Kind::caret) && previous_word && previous_word->is(Sense::unit)) {
    if (rest[1].is(Kind::number)) return 2;
    if (rest.size() > 4 && rest[1].is(Sense::group) && rest[3].is(Sense::group)) return 4;
  }
  if (rest[0].is(Kind::open) && rest[0].is(Sense::round) && rest[0].spaced) {
    const Run window = rest.first(std::min(rest.size(), max_remark_tokens));
    const auto after = std::find_if_not(window.begin() + 1, window.end(), is_word);
    if (after != window.end() && after - window.begin() > 1 && after->is(Kind::close))
      return static_cast<std::size_t>(after - window.begin()) + 1;
  }
  return 0;
}

Run phrase_at(Run rest) {
  std::size_t size = 0;
  while (const std::size_t part = phrase_part(rest.subspan(size), size > 0 ? &rest[size - 1] : nullptr))
    size += part;
  return rest.first(size);
}

bool starts_clause(const Token& word) { return word.is(Sense::joiner); }

// The operator that a phrase between two numbers ends in.
std::optional<Token> spelled_operator(const Token& before, Run phrase) {
  const bool ends_in_by = phrase.size() > 1 && phrase.back().name == name_of("by");
  const Run unit = phrase.first(phrase.size() - (ends_in_by ? 2 : 1));
  Token spelled = phrase[unit.size()];
  if (unit.size() > 2 || std::ranges::any_of(unit, starts_clause) || !is_word(spelled)) return std::nullopt;
  if (spelled.is(Sense::times) ||
      (spelled.is(Sense::of) && unit.empty() && (before.is(Sense::percent) || before.is(Kind::fraction)))) {
    spelled.kind = Kind::times;
  } else if (spelled.is(Sense::divide) && ends_in_by) {
    spelled.kind = Kind::divide;
  } else if (spelled.is(Sense::plus) || spelled.is(Sense::minus)) {
    spelled.kind = Kind::sign;
  } else if (spelled.is(Sense::equal)) {
    spelled.kind = Kind::relation;
  } else {
    return std::nullopt;
  }
  // Words do not show what binds first.
  spelled.doubtful = spelled.is(Kind::sign);
  return spelled;
}

// Whether the formula before a phrase goes on with `rest`.
bool goes_on(Run rest) {
  if (rest[0].is(Kind::sign)) return rest[0].spaced == rest[1].spaced;
  return rest[0].is_operator() || rest[0].is(Kind::relation) || rest[0].is(Kind::close) ||
         rest[0].is(Kind::pause);
}

void note_unit(Token& number, Run phrase, const Token& next) {
  const Run near = phrase.first(std::min<std::size_t>(phrase.size(), 3));
  number.has_unit = true;
  if (const auto unit = std::ranges::find(near, Sense::unit, &Token::sense); unit != near.end())
    number.measure = unit->measure;
  // As in "3 with a remainder" and "2 hours and 30 minutes".
  number.doubtful |=
      std::ranges::any_of(near, &Token::alters_number) || (phrase.size() <= 2 && next.is_literal());
}

void settle_words(std::vector<Token>& tokens, std::span<const Literal> literals) {
  std::size_t kept = 0;
  bool in_object = false;
  for (std::size_t at = 0; at < tokens.size();) {
    Token* before = kept > 0 && tokens[kept - 1].ends_operand() ? &tokens[kept - 1] : nullptr;
    const Run rest = Run(tokens).subspan(at);
    const bool may_link =
        !in_object && (is_word(rest[0]) || rest[0].is(Kind::stop) || rest[0].is(Kind::comma));
    if (const auto link = may_link ? implied_link(Run(tokens).first(kept), rest, literals) : std::nullopt) {
      if (before && rest[0].is(Sense::unit)) before->measure = rest[0].measure;
      tokens[kept++] = link->relation;
      at += link->size;
      continue;
    }
    const Run phrase = before || is_word(rest[0]) ? phrase_at(rest) : Run();
    if (phrase.empty()) {
      in_object &= !rest[0].is(Kind::stop);
      tokens[kept++] = tokens[at++];
      continue;
    }
    at += phrase.size();
    const Token& next = tokens[at];
    if (const auto spelled =
            before && next.starts_operand() ? spelled_operator(*before, phrase) : std::nullopt) {
      if (phrase[0].is(Sense::unit)) before->measure = phrase[0].measure;
      tokens[kept++] = *spelled;
      continue;
    }
    if (before) note_unit(*before, phrase, next);
    const std::size_t max_words = next.is(Kind::pause) ? 2 : max_unit_words;
    if (before && !before->is(Kind::variable) && phrase.size() <= max_words &&
        goes_on(Run(tokens).subspan(at)) && std::ranges::none_of(phrase, starts_clause)) {
      continue;
    }
    // As in "twice 3 + 1" and "3 bags of 4 + 2".
    tokens[at].doubtful |= phrase.back().alters_number() || phrase.back().is(Sense::of) ||
                           (before && phrase.size() <= 2 && !starts_clause(phrase.back()));
    tokens[at].doubtful &= !tokens[at].is_gap() && !tokens[at].is(Kind::comma);
    if (phrase.back().name != name_of("and")) in_object = takes_object(phrase);
    Token stop = phrase.front();
    stop.kind = Kind::stop;
    // Its last two words name a quantity, as in "So the total cost = 5".
    stop.name = phrase.back().name + (phrase.size() > 1 ? 3 * phrase[phrase.size() - 2].name : 0);
    stop.sense = Sense::phrase;
    tokens[kept++] = stop;
  }
  tokens.resize(kept);
}

// A bracket is the sentence's if it holds a relation, or if a gap parts it from its partner.
void settle_brackets(std::vector<Token>& tokens) {
  std::vector<std::size_t> open;
  const auto give_up_open = [&] {
    for (const std::size_t index : open) {
      tokens[index].kind = Kind::stop;
      if (index > 0 && !tokens[index].spaced) tokens[index - 1].doubtful = true;
      tokens[index].doubtful = tokens[index].is(Sense::absolute);
    }
    open.clear();
  };
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    Token& token = tokens[at];
    if (token.is(Kind::open)) {
      open.push_back(at);
    } else if (token.is(Kind::close) && !open.empty()) {
      open.pop_back();
    } else if (token.is(Kind::close)) {
      token.kind = Kind::stop;
      tokens[at + 1].doubtful = true;
    } else if (token.is_gap() || token.is(Kind::relation)) {
      give_up_open();
    }
  }
}

// Outside brackets, a comma ends a formula.
void settle_commas(std::vector<Token>& tokens) {
  std::size_t depth = 0;
  for (Token& token : tokens) {
    if (token.is(Kind::open)) ++depth;
    if (token.is(Kind::close)) --depth;
    if (token.is(Kind::comma) && depth == 0) token.kind = Kind::stop;
  }
}

}  // namespace

void settle_prose(Tokens& tokens) {
  settle_words(tokens.list, tokens.literals);
  settle_brackets(tokens.list);
  settle_commas(tokens.list);
}

}  // namespace libreward::math
