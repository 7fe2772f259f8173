#pragma once

#include <span>
#include <string>
#include <vector>

#include "stats/columns.h"
#include "stats/folds.h"
#include "study/study_row.h"

namespace libreward {

inline constexpr std::size_t study_folds = 10;

// Columns with their names.
struct Predictors {
  std::vector<std::string> names;
  Columns columns;

  friend Predictors operator+(Predictors left, const Predictors& right);
};

// Some rows, at least one, laid out for statistics. They must outlive it.
struct Sample {
  explicit Sample(std::span<const StudyRow* const> rows);

  Column score;
  Predictors topology;  // An undefined feature is 0, as results report it.
  Predictors graph;
  Predictors length;  // The logarithm of the number of steps.
  double median_steps = 0;
  std::vector<std::size_t> problems;  // Each row's, numbered from 0.
  std::vector<Fold> folds;
  std::vector<std::span<const Bar>> h0, h1;
};

}  // namespace libreward
