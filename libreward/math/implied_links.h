#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "math/token.h"

// Words and arrows that stand for an equals sign, as in "9 × 7 is 63".
namespace libreward::math {

struct ImpliedLink {
  Token relation;
  std::size_t size = 0;  // The tokens that it replaces.
};

// The link that `rest` starts with, if `before` ends in a calculation and a constant follows.
std::optional<ImpliedLink> implied_link(std::span<const Token> before, std::span<const Token> rest,
                                        std::span<const Literal> literals);

// Whether a verb may speak of more than the formula after these words, as in "the last digit of 7^4 is 1".
bool takes_object(std::span<const Token> phrase);

}  // namespace libreward::math
