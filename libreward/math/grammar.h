#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "math/token.h"

namespace libreward::math {

enum class Operation : std::uint8_t {
  leaf,
  sign,         // Of one operand.
  call,         // Of a function, root or stacked fraction.
  raised_call,  // As sin^2 x. The first operand is the exponent.
  bracket,      // Of any number of members.
  // These take their first operand from before their token.
  binary,
  juxtaposed,  // A product without a sign.
  postfix,
  chain,  // Sides with a relation before each but the first.
  list,   // Members without a bracket.
};

struct Node {
  Operation operation = Operation::leaf;
  std::uint32_t token = 0;  // The operator, function or opening bracket.
  std::uint32_t first = 0;  // The tokens of the whole subtree are [first, last].
  std::uint32_t last = 0;
  std::uint32_t operands = 0;
  std::uint32_t size = 1;  // Nodes in the subtree.
};

// Nodes with each after its operands, so that a subtree is a range that ends in its root.
using Tree = std::span<const Node>;

std::vector<Tree> operands_of(Tree tree);

// Keeps its memory from one formula to the next.
class Parser {
 public:
  // Valid until the next call. Empty unless all of `tokens` are one formula, at most 32 levels deep.
  Tree parse(std::span<const Token> tokens);

  struct State {
    std::string kinds;
    std::vector<Node> nodes;
    int depth = 0;
    bool failed = false;
  };

 private:
  State state_;
};

}  // namespace libreward::math
