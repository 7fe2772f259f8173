#include "stats/columns.h"

#include <cmath>

namespace libreward {

Moments moments(std::span<const double> values) {
  if (values.empty()) return {};
  const auto count = static_cast<double>(values.size());
  // Summing offsets from the first value leaves no rounding error in a constant column.
  double offsets = 0;
  for (const double value : values) offsets += value - values.front();
  const double mean = values.front() + offsets / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, std::sqrt(squares / count)};
}

Column standardised(const Column& column) {
  const auto [mean, deviation] = moments(column);
  Column scores = column;
  for (double& value : scores) value = deviation > 0 ? (value - mean) / deviation : 0;
  return scores;
}

Column take_rows(const Column& column, std::span<const std::size_t> rows) {
  Column taken;
  taken.reserve(rows.size());
  for (const std::size_t row : rows) taken.push_back(column[row]);
  return taken;
}

Columns take_rows(const Columns& columns, std::span<const std::size_t> rows) {
  Columns taken;
  taken.reserve(columns.size());
  for (const Column& column : columns) taken.push_back(take_rows(column, rows));
  return taken;
}

}  // namespace libreward
