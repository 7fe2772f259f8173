#include "math/grammar.h"

#include <algorithm>
#include <boost/spirit/home/x3/auxiliary/eoi.hpp>
#include <boost/spirit/home/x3/char.hpp>
#include <boost/spirit/home/x3/core.hpp>
#include <boost/spirit/home/x3/directive/with.hpp>
#include <boost/spirit/home/x3/nonterminal.hpp>
#include <boost/spirit/home/x3/operator.hpp>

namespace libreward::math {
namespace {

namespace x3 = boost::spirit::x3;

constexpr int max_depth = 32;
constexpr std::size_t max_tokens = 4096;

// A parser without an attribute. `around(state, next, parse)` runs `subject` by calling `parse`.
template <class Subject, class Around>
struct Directive : x3::parser<Directive<Subject, Around>> {
  using attribute_type = x3::unused_type;
  static constexpr bool has_attribute = false;

  constexpr Directive(const Subject& inner, Around outer) : subject(inner), around(outer) {}

  bool parse(const char*& next, const char* const& end, const auto& context, auto&, auto&) const {
    return around(x3::get<Parser::State>(context), next,
                  [&] { return subject.parse(next, end, context, x3::unused, x3::unused); });
  }

  Subject subject;
  Around around;
};

constexpr auto is(auto... kinds) { return (x3::lit(static_cast<char>(kinds)) | ...); }

// `subject`, which must match once `first` does. The first failure ends the parse, so no token is read twice.
// Every recursion of the grammar passes through here.
constexpr auto committed(const auto& first, const auto& subject) {
  return &first >> Directive(subject, [](Parser::State& state, const char*, const auto& parse) {
    if (++state.depth > max_depth || state.failed || !parse()) state.failed = true;
    --state.depth;
    return !state.failed;
  });
}

void add_node(Parser::State& state, Operation operation, const char* start, const char* end) {
  const auto token = static_cast<std::uint32_t>(start - state.kinds.data());
  Node node{operation, token, token, static_cast<std::uint32_t>(token + (end - start) - 1)};
  const auto next_operand = [&]() -> const Node& { return state.nodes[state.nodes.size() - node.size]; };
  const auto take_operand = [&] {
    node.first = std::min(node.first, next_operand().first);
    node.size += next_operand().size;
    ++node.operands;
  };
  while (node.size <= state.nodes.size() && next_operand().first >= token) take_operand();
  if (operation >= Operation::binary) take_operand();
  state.nodes.push_back(node);
}

// `subject` as a node, whose operands are the nodes made within it.
constexpr auto node(Operation operation, const auto& subject) {
  return Directive(subject, [operation](Parser::State& state, const char*& next, const auto& parse) {
    const char* start = next;
    if (!parse()) return false;
    add_node(state, operation, start, next);
    return true;
  });
}

constexpr auto binary(const auto& subject) { return node(Operation::binary, subject); }

constexpr x3::rule<class Bracketed> bracketed("bracketed");
constexpr x3::rule<class Arguments> arguments("arguments");
constexpr x3::rule<class Operand> operand("operand");
constexpr x3::rule<class Power> power("power");
constexpr x3::rule<class Factor> factor("factor");
constexpr x3::rule<class Product> product("product");
constexpr x3::rule<class Sum> sum("sum");
constexpr x3::rule<class SideOfChain> side("side");
constexpr x3::rule<class Chain> chain("chain");

constexpr auto leaf = is(Kind::number, Kind::fraction, Kind::variable, Kind::constant);
constexpr auto function = is(Kind::function, Kind::logarithm);
constexpr auto open = is(Kind::open);
constexpr auto juxtaposed = node(Operation::juxtaposed, power);
constexpr auto raised_call = is(Kind::function) >> is(Kind::caret) >> factor >> arguments;
constexpr auto call = (is(Kind::function) >> arguments) | (is(Kind::logarithm) >> operand >> arguments) |
                      (is(Kind::prefix) >> operand) | (is(Kind::two_operands) >> operand >> operand);

constexpr auto bracketed_def = open >> -(chain % is(Kind::comma)) >> is(Kind::close);
// sin 2x cos x is sin(2x) cos(x).
constexpr auto arguments_def = bracketed | (!open >> factor >> *(!(function | open) >> juxtaposed));
constexpr auto operand_def =
    node(Operation::leaf, leaf) |
    committed(function | is(Kind::open, Kind::prefix, Kind::two_operands),
              node(Operation::bracket, bracketed) | node(Operation::raised_call, raised_call) |
                  node(Operation::call, call));
constexpr auto power_def = operand >> *node(Operation::postfix, is(Kind::postfix)) >>
                           -binary(committed(is(Kind::caret), is(Kind::caret) >> factor));
constexpr auto factor_def =
    power | committed(is(Kind::sign), node(Operation::sign, is(Kind::sign) >> factor));
constexpr auto product_def = factor >> *(binary(is(Kind::times, Kind::divide) >> factor) | juxtaposed);
constexpr auto sum_def = product >> *binary(is(Kind::sign) >> product);
constexpr auto side_def = sum >> *binary(is(Kind::infix) >> sum);
constexpr auto chain_def = side >> -node(Operation::chain, +(is(Kind::relation) >> side));
constexpr auto formula = chain >> -node(Operation::list, +(is(Kind::comma) >> chain)) >> x3::eoi;

BOOST_SPIRIT_DEFINE(bracketed, arguments, operand, power, factor, product, sum, side, chain)

}  // namespace

std::vector<Tree> operands_of(Tree tree) {
  std::vector<Tree> operands(tree.back().operands);
  tree = tree.first(tree.size() - 1);
  for (std::size_t index = operands.size(); index-- > 0;) {
    operands[index] = tree.last(tree.back().size);
    tree = tree.first(tree.size() - tree.back().size);
  }
  return operands;
}

Tree Parser::parse(std::span<const Token> tokens) {
  if (tokens.size() > max_tokens) return {};
  state_.kinds.clear();
  state_.nodes.clear();
  state_.failed = false;
  for (const Token& token : tokens) state_.kinds += static_cast<char>(token.kind);
  const char* next = state_.kinds.data();
  const bool parsed = x3::parse(next, next + tokens.size(), x3::with<Parser::State>(state_)[formula]);
  return parsed && !state_.failed && state_.nodes.back().size == state_.nodes.size() ? Tree(state_.nodes)
                                                                                     : Tree();
}

}  // namespace libreward::math
