#include "math/side.h"

#include <algorithm>

namespace libreward::math {
namespace {

// Without the signs and braces around it.
Tree core_of(Tree tree, std::span<const Token> tokens) {
  const auto is_wrapper = [&](const Node& node) {
    return node.operation == Operation::sign || (node.operation == Operation::bracket && node.operands == 1 &&
                                                 tokens[node.token].is(Sense::group));
  };
  while (is_wrapper(tree.back())) tree = tree.first(tree.size() - 1);
  return tree;
}

void note_tokens(Side& side, std::span<const Token> tokens, std::span<const Literal> literals) {
  for (const Token& token : tokens) {
    const Literal* literal = token.is_literal() ? &literals[token.name] : nullptr;
    if (literal) side.decimals = std::max(side.decimals, literal->decimals);

    side.size += literal || token.is(Kind::variable) || token.is(Kind::constant) ? 1 : 0;
    if (token.measure != 0) {
      side.doubtful |= side.measure != token.measure && same_dimension(side.measure, token.measure);
      side.measure = token.measure;
    }
    side.has_unit |= token.has_unit || token.measure != 0;
    side.has_scale |= token.is(Kind::postfix) && !token.is(Sense::factorial);
    side.has_letter |= token.is(Sense::euler) || token.is(Sense::imaginary);

    side.doubtful |= token.doubtful || token.is(Sense::ratio) || token.is(Sense::plus_minus) ||
                     token.is(Sense::minus_plus) || token.is(Sense::set);
  }
}

void note_variables(Side& side, Tree tree, std::span<const Token> tokens) {
  std::vector<std::uint64_t> names;
  std::vector<bool> varies;  // For each operand that waits for its operation.
  for (const Node& node : tree) {
    const Token& token = tokens[node.token];
    const auto operands = varies.end() - node.operands;
    const auto varying = std::count(operands, varies.end(), true);
    const bool is_variable = node.operation == Operation::leaf && token.is(Kind::variable);
    if (is_variable) names.push_back(token.name);
    const bool only_groups = token.is(Sense::round) || token.is(Sense::square) || token.is(Sense::group);
    if (node.operation == Operation::juxtaposed || token.is(Kind::times)) {
      side.is_linear &= varying < 2;
      // p(3) may be a function's value.
      side.is_rational &= !(token.is(Sense::round) && node.last == node.token + 2 &&
                            tokens[node.token - 1].is(Kind::variable));
    } else if (token.is(Sense::divide)) {
      side.is_linear &= !varies.back();
    } else if (token.is(Kind::caret)) {
      side.is_linear &= varying == 0;
      side.is_rational &= !varies.back();
    } else if (!token.is(Kind::sign) && !only_groups) {
      side.is_rational &= varying == 0 && !token.is(Sense::opaque);
    }
    varies.erase(operands, varies.end());
    varies.push_back(is_variable || varying > 0);
  }
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  for (const std::uint64_t name : names) side.variables = mixed(side.variables, name);
  side.is_linear &= names.size() == 1;
}

bool has_other_reading(const Node& node, const Node& before, std::span<const Token> tokens,
                       const Side& side) {
  const Token& token = tokens[node.token];
  const bool is_call = node.operation == Operation::call || node.operation == Operation::raised_call;
  if (is_call && token.is(Kind::function)) {
    // A logarithm without a base, or an angle without a unit.
    const auto arguments = tokens.subspan(node.first, node.last - node.first + 1);
    const auto shows_unit = [](const Token& part) { return part.is(Sense::degree) || part.is(Sense::pi); };
    return token.is(Sense::log) || (token.sense >= Sense::sin && token.sense <= Sense::arctan &&
                                    std::ranges::none_of(arguments, shows_unit));
  }
  if (node.operation == Operation::juxtaposed) {
    // A remark as in "8 (2 + 6)", or a product that may be a denominator as in 1/2π.
    const Node& left = *(&before - before.size);
    return (token.in_prose && token.spaced) ||
           (left.operation == Operation::binary && tokens[left.token].is(Kind::divide)) ||
           (tokens[left.last].is(Kind::fraction) && token.in_prose);
  }
  // 80 + 10% may add a tenth of the 80.
  return node.operation == Operation::binary && token.is(Kind::sign) &&
         tokens[node.last].is(Sense::percent) && !tokens[node.token - 1].is(Sense::percent) && side.has_scale;
}

}  // namespace

std::optional<Side> read_side(Tree tree, std::span<const Token> tokens, std::span<const Literal> literals,
                              Evaluator& evaluator, bool lower_sign) {
  const auto value_of = [&](Tree part, unsigned point) {
    return evaluator.evaluate(part, tokens, literals, {.index = point, .lower_sign = lower_sign});
  };
  if (tree.empty()) return std::nullopt;
  Side side;
  if (const Node& root = tree.back();
      root.operation == Operation::binary && tokens[root.token].is(Sense::modulo)) {
    const std::vector<Tree> operands = operands_of(tree);
    side.modulus = value_of(operands[1], 0);
    // What precedes \pmod stands for itself.
    if (operands[0].size() <= 2 || !value_of(tree, 0).exact) tree = operands[0];
  }
  side.values[0] = value_of(tree, 0);
  side.values[1] = side.varies() ? value_of(tree, 1) : side.values[0];
  if (!side.values[0].is_defined() || !side.values[1].is_defined()) return std::nullopt;
  side.span = {tokens.front().start, tokens.back().end};
  side.fingerprint = fingerprint_of(side.value());
  side.in_prose = tokens.front().in_prose;
  note_tokens(side, tokens, literals);
  if (side.varies()) note_variables(side, tree, tokens);
  for (std::size_t index = 1; index < tree.size(); ++index) {
    side.is_compound |= tree[index].operation == Operation::bracket && tree[index].operands > 1 &&
                        !tokens[tree[index].token].is(Sense::determinant);
    side.doubtful |= side.is_compound || has_other_reading(tree[index], tree[index - 1], tokens, side);
  }
  const Tree core = core_of(tree, tokens);
  const Token& first = tokens[core.front().token];
  const bool is_scaled = core.size() == 2 && tokens[core.back().token].is(Kind::postfix) &&
                         !tokens[core.back().token].is(Sense::factorial);
  side.is_numeral = first.is_literal() && (core.size() == 1 || (is_scaled && side.value().in_degrees));
  side.is_bare = (core.size() == 1 || is_scaled) && !first.is(Kind::fraction) && !side.modulus;
  if (is_scaled && tokens[core.back().token].is(Sense::percent)) side.decimals += 2;
  if (core.size() > 2 && tokens.front().is_literal()) side.leading_number = value_of(core.first(1), 0);
  return side;
}

}  // namespace libreward::math
