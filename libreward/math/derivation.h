#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "math/formulas.h"
#include "math/side.h"

namespace libreward::math {

// Checks the steps whose sides have variables or stand in two chains:
//
//   an identity within a chain      y = (x + 1)^2 = x^2 + 2x + 1
//   a name that is worked out       P = 4 + 0.5 + 3, and next P = 7.5
//   a linear equation that is solved    2x + 3 = 7, and next 2x = 4
class Derivation {
 public:
  // A chain opens with a side, which may be unread, or with words as in "Total = 5".
  void open(const std::optional<Side>& first, bool is_alternative = false);
  void open_with_words(std::uint64_t name);

  std::optional<Check> extend(Sense relation, const std::optional<Side>& side, Arithmetic& arithmetic);

 private:
  struct Chain {
    std::optional<std::uint64_t> name;  // Of a first side that is words or has variables.
    std::optional<Side> first;
    std::optional<Side> last;
    bool is_alternative = false;  // It follows "or", so the next chain may continue another case.
    std::size_t links = 0;
  };

  std::optional<Check> check_first_link(const Side& side, Arithmetic& arithmetic) const;

  Chain current_;
  Chain previous_;
};

}  // namespace libreward::math
