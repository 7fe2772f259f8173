#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace libreward {

// One finite value for each rollout.
using Column = std::vector<double>;
// A rollouts-by-features matrix. Its columns are equally long.
using Columns = std::vector<Column>;

struct Moments {
  double mean = 0;
  double deviation = 0;  // Of the population; exactly 0 for a constant column.
};

Moments moments(std::span<const double> values);

// With mean 0 and deviation 1. A constant column becomes zeros.
Column standardised(const Column& column);

Column take_rows(const Column& column, std::span<const std::size_t> rows);
Columns take_rows(const Columns& columns, std::span<const std::size_t> rows);

}  // namespace libreward
