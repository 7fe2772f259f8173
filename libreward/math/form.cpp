#include "math/form.h"

#include <algorithm>

#include "math/characters.h"

namespace libreward::math {
namespace {

using Shape = Form::Shape;

// The large ones tell |x - 10| from 10 - x, and the negative ones tell √(x²) from x.
constexpr Point points[] = {{0, 1, false, true},  {1, 3, false, true},   {2, 40, false, true},
                            {3, -2, false, true}, {4, -40, false, true}, {5, 2, true, true},
                            {6, 5, true, true}};

// Deeper structures are known by their spelling, as each level may double the work of comparing them.
constexpr int max_depth = 5;

// A double printed in full is a rounded value, such as a gold answer that Python computed.
constexpr int digits_of_a_double = 15;

std::uint64_t spelling_of(std::span<const Token> tokens, std::span<const Literal> literals) {
  std::uint64_t spelling = 0;
  for (const Token& token : tokens) {
    const std::uint64_t name =
        token.is_literal() ? fingerprint_of(Value(literals[token.name].value)) : token.name;
    spelling = mixed(mixed(spelling, name),
                     static_cast<std::uint64_t>(token.kind) * 256 + static_cast<std::uint64_t>(token.sense));
  }
  return spelling;
}

class Builder {
 public:
  explicit Builder(const Tokens& tokens) : tokens_(tokens.list), literals_(tokens.literals) {}

  Form whole(Tree tree) {
    tree = unwrapped(tree);
    const Node& root = tree.back();
    const bool is_set = root.operation == Operation::bracket && tokens_[root.token].is(Sense::set);
    const bool is_list = root.operation == Operation::list || is_set ||
                         (root.operation == Operation::bracket && tokens_[root.token].is(Sense::group));
    Form set{.shape = Shape::set, .open = is_set ? Sense::set : Sense::none};
    for (const Tree member : is_list ? operands_of(tree) : std::vector{tree}) {
      lower_sign_ = false;
      set.members.push_back(build(member));
      lower_sign_ = true;
      if (contains(member, Sense::plus_minus) || contains(member, Sense::minus_plus))
        set.members.push_back(build(member));
    }
    // "y = 2, x = 1" is the point (1, 2).
    const auto axis = [](const Form& member) { return member.is(Shape::chain) ? member.members[0].axis : 0; };
    if (std::ranges::all_of(set.members, axis)) std::ranges::stable_sort(set.members, {}, axis);
    return set.members.size() == 1 ? std::move(set.members[0]) : set;
  }

 private:
  std::span<const Token> tokens_of(Tree tree) const {
    return tokens_.subspan(tree.back().first, tree.back().last - tree.back().first + 1);
  }

  bool contains(Tree tree, Sense sense) const {
    return std::ranges::any_of(tokens_of(tree), [&](const Token& token) { return token.is(sense); });
  }

  Tree unwrapped(Tree tree) const {
    const auto only_groups = [&](const Node& node) {
      const Token& open = tokens_[node.token];
      return node.operation == Operation::bracket && node.operands == 1 &&
             open.is(tokens_[node.last].sense) &&
             (open.is(Sense::group) || open.is(Sense::round) ||
              (open.is(Sense::square) && tokens_[node.token + 1].is(Sense::matrix)));
    };
    while (only_groups(tree.back())) tree = tree.first(tree.size() - 1);
    return tree;
  }

  bool is_structure(const Node& node) const {
    return node.operation == Operation::bracket && node.operands != 1 &&
           !tokens_[node.token].is(Sense::determinant);
  }

  Form build(Tree tree) {
    ++depth_;
    Form form = depth_ > max_depth ? scalar(tree) : structure(unwrapped(tree));
    --depth_;
    return form;
  }

  Form structure(Tree tree) {
    const Node& root = tree.back();
    const Token& token = tokens_[root.token];
    if (root.operation == Operation::chain) return chain(tree);
    if (is_structure(root) || (root.operation == Operation::bracket && token.is(Sense::set)))
      return bracketed(tree);
    if (root.operation == Operation::binary && token.is(Sense::ratio)) return flattened(tree, Shape::ratio);
    if (root.operation == Operation::binary && token.is(Sense::set_union))
      return flattened(tree, Shape::set_union);
    if (tree.size() == 1 && token.is(Sense::reals)) return {.shape = Shape::reals};
    if (tree.size() == 1 && token.is(Sense::empty_set)) return {.shape = Shape::set};
    if (tokens_[tree[0].token].is(Sense::infinity) &&
        (tree.size() == 1 || (tree.size() == 2 && root.operation == Operation::sign))) {
      const bool negative = token.is(Sense::minus) || (token.is(Sense::plus_minus) && lower_sign_);
      return {.shape = Shape::infinity, .samples = {Value(negative ? -1.0 : 1.0)}};
    }
    if (root.operation == Operation::juxtaposed ||
        (root.operation == Operation::binary && token.is(Kind::times))) {
      const std::vector<Tree> factors = operands_of(tree);
      if (is_structure(factors[1].back())) return scaled(scalar(factors[0]), bracketed(factors[1]), tree);
    }
    return scalar(tree);
  }

  Form chain(Tree tree) {
    Form form{.shape = Shape::chain};
    for (const Tree side : operands_of(tree)) {
      if (!form.members.empty()) form.relations.push_back(tokens_[side.back().first - 1].sense);
      form.members.push_back(build(side));
    }
    return form;
  }

  Form bracketed(Tree tree) {
    const Node& root = tree.back();
    Form form{.shape = tokens_[root.token].is(Sense::set) ? Shape::set : Shape::tuple,
              .open = tokens_[root.token].sense,
              .close = tokens_[root.last].sense};
    for (const Tree member : operands_of(tree)) {
      form.rows += tokens_[member.back().first - 1].is(Sense::row) ? 1 : 0;
      form.members.push_back(build(member));
    }
    return form;
  }

  Form flattened(Tree tree, Shape shape) {
    Form form{.shape = shape};
    const Sense operation = tokens_[tree.back().token].sense;
    while (tree.back().operation == Operation::binary && tokens_[tree.back().token].is(operation)) {
      const std::vector<Tree> operands = operands_of(tree);
      form.members.push_back(build(operands[1]));
      tree = operands[0];
    }
    form.members.push_back(build(tree));
    std::ranges::reverse(form.members);
    return form;
  }

  // A constant times a vector or matrix of constants. Anything else is known by its spelling.
  Form scaled(const Form& factor, Form tuple, Tree tree) {
    if (!factor.is_constant() || !std::ranges::all_of(tuple.members, &Form::is_constant)) return scalar(tree);
    for (Form& member : tuple.members) {
      member.samples[0] = evaluator_.arithmetic().multiply(factor.samples[0], member.samples[0]);
      member.spelling = mixed(factor.spelling, member.spelling);
    }
    return tuple;
  }

  Form scalar(Tree tree) {
    const std::span<const Token> tokens = tokens_of(tree);
    const Token& root = tokens_[tree.back().token];
    const auto count = [&](Kind kind) { return std::ranges::count(tokens, kind, &Token::kind); };
    Form form{.spelling = spelling_of(tokens, literals_)};
    const bool varies = count(Kind::variable) > 0 || contains(tree, Sense::opaque);
    for (Point point : std::span(points).first(varies ? std::size(points) : 1)) {
      point.lower_sign = lower_sign_;
      form.samples.push_back(evaluator_.evaluate(tree, tokens_, literals_, point));
    }
    if (lower_sign_ && contains(tree, Sense::plus_minus)) form.spelling = ~form.spelling;
    if (Value& value = form.samples[0];
        tree.size() <= 2 && tokens.back().is(Kind::number) && !value.integer() &&
        literals_[tokens.back().name].digits >= digits_of_a_double && std::abs(value.real()) < 1e6) {
      value.exact.reset();
    }
    form.is_variable =
        tree.size() == 1 && (root.is(Kind::variable) || root.is(Sense::euler) || root.is(Sense::imaginary));
    form.is_call = tree.back().operation == Operation::call && varies && !root.is(Kind::two_operands) &&
                   !root.is(Sense::square_root);
    form.is_quantity =
        count(Kind::variable) > 1 && count(Kind::fraction) == 0 && count(Kind::number) <= count(Kind::caret);
    for (const char& letter : std::string_view("abcxyz")) {
      if (form.is_variable && root.name == name_of({&letter, 1})) form.axis = letter;
    }
    form.is_percent = root.is(Sense::percent);
    form.is_fraction = root.is(Kind::fraction) || root.is(Sense::divide);
    return form;
  }

  std::span<const Token> tokens_;
  std::span<const Literal> literals_;
  Evaluator evaluator_;
  bool lower_sign_ = false;
  int depth_ = 0;
};

}  // namespace

std::optional<Form> form_of(const Tokens& tokens) {
  Parser parser;
  const Tree tree = parser.parse(tokens.list);
  return tree.empty() ? std::nullopt : std::optional(Builder(tokens).whole(tree));
}

}  // namespace libreward::math
