#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace libreward {

// Rows, ascending.
struct Fold {
  std::vector<std::size_t> train, test;
};

// Each row's label as its rank among the distinct labels.
std::vector<std::size_t> label_ranks(std::span<const std::string> labels);

// Deals the problems, in sorted order, to `count` folds, or to one each if they are fewer. So no problem is
// on both sides of a fold, and the order of the rows does not matter. A single problem gives no folds.
std::vector<Fold> folds_by_problem(std::span<const std::string> problems, std::size_t count);

}  // namespace libreward
