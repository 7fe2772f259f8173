#include "math/statement.h"

#include <algorithm>
#include <span>
#include <vector>

#include "math/characters.h"
#include "math/lexer.h"
#include "math/span.h"
#include "math/wording.h"

namespace libreward::math {
namespace {

using Run = std::span<const Token>;

// The tokens [first, end) of one formula, or of several that are listed.
struct Island {
  std::size_t first = 0;
  std::size_t end = 0;
  bool is_lone_name = true;
};

class Sentence {
 public:
  explicit Sentence(std::string_view text) : text_(text), tokens_(Lexer::read_sentence(text).list) {
    std::size_t depth = 0;
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      if (is_prose(at) || tokens_[at].is(Kind::pause) || tokens_[at].is(Kind::stop)) continue;
      if (tokens_[at].is(Kind::close) && depth == 0) continue;
      depth = tokens_[at].is(Kind::close) ? depth - 1 : tokens_[at].is(Kind::open) ? depth + 1 : depth;
      if (islands_.empty() || !joins(islands_.back().end, at)) {
        if (tokens_[at].is(Kind::comma) || tokens_[at].is(Kind::close)) continue;
        islands_.push_back({at, at});
      }
      islands_.back().is_lone_name &= !tokens_[at].is_literal() && !tokens_[at].is(Kind::constant);
      if (tokens_[at].ends_operand() || tokens_[at].is(Kind::unknown) ||
          (tokens_[at].is(Kind::sign) && !tokens_[at].spaced))
        islands_.back().end = at + 1;
    }
    std::erase_if(islands_, [](const Island& island) { return island.first == island.end; });
  }

  std::optional<std::string_view> formula(bool any_lead) {
    if (islands_.empty()) return std::nullopt;
    if (lead_only_fills(islands_[0])) {
      if (const auto opening = with_unit(islands_[0]); opening && only_explains(islands_[0])) return opening;
      if (!any_lead) return std::nullopt;
    }
    const Island last = islands_.back();
    if (is_introduced(last) && !qualifies(between(last.end, tokens_.size())) &&
        !mentions(between(0, last.first), Role::hedges) && !mentions(between(0, last.first), Role::denies)) {
      if (!last.is_lone_name || last.end + 2 > tokens_.size()) return with_unit(last);
    }
    std::erase_if(islands_, [](const Island& island) { return island.is_lone_name; });
    if (islands_.size() > 1) std::erase_if(islands_, [&](const Island& island) { return !is_bold(island); });
    if (!any_lead || islands_.size() != 1 || qualifies(between(0, islands_[0].first)) ||
        qualifies(between(islands_[0].end, tokens_.size()))) {
      return std::nullopt;
    }
    return is_derived(islands_[0]) ? std::nullopt : with_unit(islands_[0]);
  }

 private:
  bool is_prose(std::size_t at) const { return tokens_[at].is(Kind::word); }

  // The text after token `first - 1` and before token `end`.
  std::string_view between(std::size_t first, std::size_t end) const {
    return Span{first == 0 ? 0 : tokens_[first - 1].end,
                end == tokens_.size() ? text_.size() : tokens_[end].start}
        .of(text_);
  }

  // Whether only punctuation, a unit before an operator, "and" or "or" parts token `at` from an island.
  bool joins(std::size_t end, std::size_t at) const {
    const Run gap = Run(tokens_).subspan(end, at - end);
    const auto words = std::ranges::count(gap, Kind::word, &Token::kind);
    if (words == 0)
      return !opens_remark(at) && std::ranges::none_of(gap, [&](const Token& token) {
        return token.is(Kind::stop) && token.in(text_) != ".";
      });
    if (words <= 2 && (tokens_[at].is(Kind::caret) || tokens_[at].is(Kind::divide))) return true;
    const std::string_view last =
        std::ranges::find(gap.rbegin(), gap.rend(), Kind::word, &Token::kind)->in(text_);
    return words <= 3 && (tokens_[at].starts_operand() || tokens_[at].is(Kind::sign)) &&
           (has_role(last, Role::lists) || has_role(last, Role::hedges));
  }

  bool opens_remark(std::size_t at) const {
    return tokens_[at].is(Kind::open) && tokens_[at].spaced && at + 1 < tokens_.size() && is_prose(at + 1);
  }

  // As in "twice 3" and "the square of 3".
  bool is_derived(const Island& island) const {
    for (std::size_t at = island.first; at-- > 0;) {
      const Token& word = tokens_[at];
      if (word.is(Kind::word) && !word.is(Sense::of))
        return word.alters_number() || has_role(word.in(text_), Role::derives);
    }
    return false;
  }

  bool lead_only_fills(const Island& island) const {
    return std::ranges::all_of(Run(tokens_).first(island.first), [&](const Token& token) {
      return !token.is(Kind::word) || token.is(Sense::unit) || has_role(token.in(text_), Role::fills);
    });
  }

  bool is_introduced(const Island& island) const {
    for (std::size_t at = island.first; at-- > 0;) {
      const std::string_view word = tokens_[at].in(text_);
      if (word == ":" || has_role(word, Role::introduces)) return true;
      if (!tokens_[at].is(Kind::pause) && !has_role(word, Role::fills)) return false;
    }
    return false;
  }

  bool is_bold(const Island& island) const {
    const std::string_view before = text_.substr(0, tokens_[island.first].start);
    return before.substr(0, before.find_last_not_of("$\\( ") + 1).ends_with("**");
  }

  // As in "2 decimal places" and "3 s.f."
  bool states_precision(std::size_t at) const {
    if (at >= tokens_.size() || !tokens_[at].is_literal()) return false;
    std::string_view rest = without_leading_space(text_.substr(tokens_[at].end));
    return take(rest, "decimal") || take(rest, "significant") || take(rest, "d.p") || take(rest, "s.f");
  }

  // Whether what follows an opening formula is a unit and a reason at most.
  bool only_explains(const Island& island) const {
    const std::string_view tail = between(island.end, tokens_.size());
    if (mentions(tail, Role::hedges)) return false;
    for (std::size_t at = island.end; at < tokens_.size(); ++at) {
      const Token& token = tokens_[at];
      const std::string_view word = token.in(text_);
      if (token.is(Kind::word) &&
          (has_role(word, Role::explains) || (word == "not" && tokens_[at - 1].is(Kind::comma))))
        return word != "which" || !mentions(tail, Role::denies);
      if (word == "to" && states_precision(at + 1)) return true;
      if (word == ":" && !island.is_lone_name && at + 2 < tokens_.size() && is_prose(at + 2))
        return !qualifies(tail);
      if (word == "up" && tokens_[at - 1].is(Sense::joiner)) return false;
      if (word == ";" || word == "—" || (token.is(Sense::minus) && token.spaced)) return !qualifies(tail);
      if (token.is(Kind::word) ? qualifies(word) || word == "is" || word == "was" : token.is_literal())
        return false;
    }
    return true;
  }

  // With the word after it, which may be a unit or may change its value.
  std::optional<std::string_view> with_unit(const Island& island) const {
    std::size_t next = island.end;
    while (next < tokens_.size() && tokens_[next].is(Kind::pause)) ++next;
    // As in "3 and a half".
    for (const Token& token : Run(tokens_).subspan(next, std::min<std::size_t>(tokens_.size() - next, 3))) {
      if (!token.is(Kind::word) && !token.is(Kind::variable)) break;
      if (token.is(Sense::alters) && !(token.in(text_) == "squared" && token.start > tokens_[next].start))
        return std::nullopt;
    }
    std::size_t end = tokens_[island.end - 1].end;
    if (next < tokens_.size() && tokens_[next].is(Kind::word)) {
      const std::string_view word = tokens_[next].in(text_);
      if (has_role(word, Role::introduces) && is_letter(word[0])) return std::nullopt;
      if (!tokens_[next].is(Sense::joiner) && !has_role(word, Role::explains)) end = tokens_[next].end;
    }
    return Span{tokens_[island.first].start, end}.of(text_);
  }

  std::string_view text_;
  std::vector<Token> tokens_;
  std::vector<Island> islands_;
};

}  // namespace

std::optional<std::string_view> stated_formula(std::string_view sentence, bool any_lead) {
  constexpr std::size_t max_bytes = 1024;
  return sentence.size() > max_bytes ? std::nullopt : Sentence(sentence).formula(any_lead);
}

}  // namespace libreward::math
