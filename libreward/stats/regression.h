#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "stats/columns.h"
#include "stats/folds.h"

// Ordinary least squares, always with an intercept, on at least one row. Where predictors are exactly
// collinear, the solution is the one of least norm, as from a pseudo-inverse. Whatever the rows are too few
// or too alike to determine is left undefined.
namespace libreward {

struct Uncertainty {
  double standard_error = 0;
  double p_value = 0;  // Two-sided, from Student's t.
};

struct Coefficient {
  double value = 0;
  // If not, other values fit equally well, since the predictor is a combination of others.
  bool identified = false;
  std::optional<Uncertainty> classical;
  std::optional<Uncertainty> clustered;  // Allows for errors that are correlated within a group.
};

struct Regression {
  std::vector<Coefficient> coefficients;  // The intercept's, then each predictor's.
  std::size_t model_freedom = 0;
  std::size_t residual_freedom = 0;
  std::optional<double> r2, adjusted_r2, residual_error, f_statistic, f_p_value;

  double predict(const Columns& predictors, std::size_t row) const;
};

// `groups`, if given, numbers each row's group from 0 without gaps, as label_ranks does.
Regression regress(const Columns& predictors, const Column& target, std::span<const std::size_t> groups = {});

// R² of the predictions that each fold's training rows make for its test rows, all taken together.
std::optional<double> cross_validated_r2(const Columns& predictors, const Column& target,
                                         std::span<const Fold> folds);

// For each predictor, 1 / (1 - R²) of its regression on the others: infinite if it is not identified.
std::vector<double> variance_inflation(const Columns& predictors);

}  // namespace libreward
