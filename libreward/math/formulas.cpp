#include "math/formulas.h"

#include <algorithm>
#include <limits>
#include <string>

#include "math/characters.h"
#include "math/derivation.h"
#include "math/lexer.h"
#include "math/links.h"
#include "math/prose.h"

namespace libreward::math {
namespace {

using Run = std::span<const Token>;

constexpr double not_real = std::numeric_limits<double>::quiet_NaN();

std::uint16_t clamped(std::size_t size) {
  return static_cast<std::uint16_t>(std::min<std::size_t>(size, 0xFFFF));
}

Claim constant_claim(Claim::Kind kind, Span span, const Value& value, std::size_t size) {
  return {span.start,
          span.end,
          fingerprint_of(value),
          kind,
          value.is_real() ? value.real() : not_real,
          value.integer().has_value(),
          clamped(size)};
}

bool ends_side(const Token& token) { return token.is_gap() || token.is(Kind::relation); }

// In prose, a number after a space starts a new formula.
bool starts_anew(const Token& before, const Token& token) {
  return token.is_literal() && token.spaced && token.in_prose && before.ends_operand();
}

std::string ink_of(const Side& side, std::string_view text) {
  std::string ink(side.span.of(text));
  std::erase(ink, ' ');
  return ink;
}

bool spelled_alike(const Side& left, const Side& right, std::string_view text) {
  return ink_of(left, text) == ink_of(right, text);
}

// The first part of a longer calculation, as in 4 * 7 * 15 = 4 * 7 = 28.
bool begins_anew(const Side& left, const Side& right, std::string_view text) {
  return !right.is_bare && right.size < left.size && ink_of(left, text).starts_with(ink_of(right, text));
}

class Reader {
 public:
  Formulas read(std::string_view text) && {
    text_ = text;
    for (Lexer lexer(text); lexer.next(tokens_);) {
      settle_prose(tokens_);
      const auto first_claim = static_cast<std::ptrdiff_t>(formulas_.claims.size());
      const std::size_t first_check = formulas_.checks.size();
      read_chains();
      const auto first_numeral = static_cast<std::ptrdiff_t>(formulas_.claims.size());
      read_numerals(std::span(formulas_.checks).subspan(first_check));
      const auto claims = formulas_.claims.begin();
      if (first_claim != first_numeral)
        std::ranges::inplace_merge(claims + first_claim, claims + first_numeral, formulas_.claims.end(), {},
                                   &Claim::end);
    }
    std::ranges::stable_sort(formulas_.checks, {}, &Check::end);
    return std::move(formulas_);
  }

 private:
  struct Link {
    Side left;
    Sense relation;
    Side right;
  };

  void read_numerals(std::span<Check> checks) {
    std::ranges::stable_sort(checks, {}, &Check::start);
    const Run tokens = tokens_.list;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (!tokens[at].is_literal()) continue;
      const Literal& literal = tokens_.literal(tokens[at]);
      const bool negative = at > 0 && is_negation(at - 1) && !tokens[at + 1].is(Kind::caret);
      const Span span{tokens[negative ? at - 1 : at].start, tokens[at].end};
      if (std::ranges::binary_search(checks, span.start, {}, &Check::start)) {
        for (const auto& [operand, spelling] : literal.operands) {
          const auto start = static_cast<std::size_t>(spelling.data() - text_.data());
          formulas_.claims.push_back(
              constant_claim(Claim::Kind::operand, {start, start + spelling.size()}, Value(operand), 1));
        }
      }
      const Value value(literal.value);
      formulas_.claims.push_back(
          constant_claim(Claim::Kind::numeral, span, negative ? Arithmetic::negate(value) : value, 1));
    }
  }

  // A minus that follows no operand. In prose, one that stands apart after a gap is a dash or subtracts from
  // words.
  bool is_negation(std::size_t at) const {
    const Run tokens = tokens_.list;
    if (!tokens[at].is(Kind::sign) || !tokens[at].is(Sense::minus)) return false;
    if (at > 0 && !tokens[at - 1].is_gap())
      return !tokens[at - 1].ends_operand() && !tokens[at - 1].is(Kind::unknown);
    if (!tokens[at].in_prose) return true;
    return !tokens[at + 1].spaced && (tokens[at].spaced || at == 0 || !tokens[at - 1].is(Sense::phrase));
  }

  void read_chains() {
    const Run tokens = tokens_.list;
    for (std::size_t at = 0; at < tokens.size();) {
      const Token& token = tokens[at];
      if (token.is(Kind::relation)) {
        // A second sign after `=` must not hide a check.
        if (relation_ && relation_ != Sense::equal) last_.reset();
        if (at > 0 && tokens[at - 1].is(Sense::phrase)) {
          derivation_.open_with_words(tokens[at - 1].name);
        } else if (!last_) {
          derivation_.open(std::nullopt);
        }
        relation_ = token.sense;
        is_cut_ = false;
      } else if (token.is_gap()) {
        verify_links();
        if (!token.is(Kind::pause)) {
          last_.reset();
          relation_.reset();
          is_cut_ = token.doubtful;
          follows_or_ = token.is(Sense::phrase) && token.name == name_of("or");
        }
      } else {
        std::size_t end = at + 1;
        while (!ends_side(tokens[end]) && !starts_anew(tokens[end - 1], tokens[end])) ++end;
        read_run(at, end);
        at = end;
        continue;
      }
      ++at;
    }
  }

  void read_run(std::size_t start, std::size_t end) {
    const Run run = Run(tokens_.list).subspan(start, end - start);
    const auto next = std::ranges::find_if(Run(tokens_.list).subspan(end),
                                           [](const Token& token) { return !token.is(Kind::pause); });
    const bool runs_on =
        next != Run(tokens_.list).end() &&
        (next->is_operator() || (next->is_gap() && next->doubtful) || !ends_side(tokens_.list[end]));
    const bool is_tail = !relation_ && run[0].is_operator() && !is_negation(start);
    evaluator_.arithmetic().earn(run.back().end - run.front().start);
    const Tree tree = is_tail ? Tree() : parser_.parse(run);
    std::optional<Side> side = read_side(tree, run, tokens_.literals, evaluator_);
    if (side) {
      side->doubtful |=
          is_cut_ || runs_on || (run[0].is(Sense::minus) && run.size() > 1 && run[1].spaced && !relation_);
      side->is_first = !relation_;
      claim(*side);
      if (std::ranges::any_of(run, [](const Token& token) { return token.is(Sense::plus_minus); })) {
        if (const auto lower = read_side(tree, run, tokens_.literals, evaluator_, true)) claim(*lower);
      }
      if (last_ && relation_ && !last_->varies() && !side->varies())
        links_.push_back({std::move(*last_), *relation_, *side});
      if (side->modulus) modulus_ = side->modulus;
    } else if (run.size() > 2) {
      formulas_.unread.push_back({run.front().start, run.back().end});
    }
    if (!relation_) {
      derivation_.open(side, follows_or_);
    } else if (std::optional<Check> check = derivation_.extend(*relation_, side, evaluator_.arithmetic())) {
      check->idle = check->holds && last_ && side && spelled_alike(*last_, *side, text_);
      formulas_.checks.push_back(*check);
    }
    follows_or_ = false;
    last_ = std::move(side);
    relation_.reset();
    is_cut_ = run.back().is_operator() || run.back().is(Kind::unknown) || !ends_side(tokens_.list[end]);
  }

  // The side, and its link to the one before.
  void claim(const Side& side) {
    const auto [start, end] = side.span;
    if (side.varies() && !side.is_bare) {
      formulas_.claims.push_back(
          {start, end, side.fingerprint, Claim::Kind::expression, not_real, false, clamped(side.size)});
    } else if (side.is_compound) {
      formulas_.claims.push_back(
          {start, end, side.fingerprint, Claim::Kind::value, not_real, false, clamped(side.size)});
    } else if (!side.varies() && !side.is_numeral && !(side.has_letter && side.is_bare)) {
      formulas_.claims.push_back(constant_claim(Claim::Kind::value, side.span, side.value(), side.size));
    }
    if (!last_ || !relation_ || (!last_->varies() && !side.varies())) return;
    if (const auto fingerprint = equation_fingerprint(*last_, *relation_, side, evaluator_.arithmetic())) {
      formulas_.claims.push_back({last_->span.start, end, *fingerprint, Claim::Kind::equation, not_real,
                                  false, clamped(last_->size + side.size)});
    }
  }

  // Links wait until their chain pauses, because a modulus comes last.
  void verify_links() {
    for (const auto& [left, relation, right] : links_) {
      if (const std::optional<bool> holds =
              verify(left, relation, right, modulus_, evaluator_.arithmetic())) {
        if (!*holds && begins_anew(left, right, text_)) continue;
        const bool idle = (left.is_bare && right.is_bare) || spelled_alike(left, right, text_);
        formulas_.checks.push_back(
            {left.span.start, right.span.end, *holds, left.fingerprint, right.fingerprint, idle});
      }
    }
    links_.clear();
    modulus_.reset();
  }

  std::string_view text_;
  Formulas formulas_;
  Tokens tokens_;
  Parser parser_;
  Evaluator evaluator_;
  Derivation derivation_;
  std::vector<Link> links_;
  std::optional<Value> modulus_;
  std::optional<Side> last_;       // The side that the chain has reached.
  std::optional<Sense> relation_;  // One that waits for its right side.
  bool follows_or_ = false;
  bool is_cut_ = false;  // The next side may continue what came before it.
};

}  // namespace
}  // namespace libreward::math

libreward::Formulas libreward::read_formulas(std::string_view text) { return math::Reader().read(text); }
