#include "stats/regression.h"

#include <Eigen/QR>
#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>
#include <limits>

namespace libreward {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// Relative to the largest pivot: well above the 1e-16 that rounding leaves of a collinear column, and low
// enough for features whose scales differ a millionfold.
constexpr double rank_tolerance = 1e-13;

Eigen::Map<const VectorXd> as_vector(const Column& column) { return {column.data(), std::ssize(column)}; }

// A design matrix, with its intercept.
struct Design {
  Design(const Columns& predictors, std::size_t rows) : matrix(rows, predictors.size() + 1) {
    matrix.col(0).setOnes();
    for (Index i = 1; i < matrix.cols(); ++i) matrix.col(i) = as_vector(predictors[i - 1]);
    Eigen::CompleteOrthogonalDecomposition<MatrixXd> factors;
    factors.setThreshold(rank_tolerance).compute(matrix);
    rank = factors.rank();
    // pseudoInverse() would go through a square matrix as large as the rows are many.
    influence = factors.transpose().solve(MatrixXd::Identity(matrix.cols(), matrix.cols()).eval());
  }

  // The projection on the row space leaves the axis of an identified coefficient unchanged.
  bool identifies(Index column) const { return influence.col(column).dot(matrix.col(column)) > 1 - 1e-6; }

  MatrixXd matrix;
  MatrixXd influence;  // Of each row's target on each coefficient: the pseudo-inverse, transposed.
  std::size_t rank = 0;
};

// The upper tail of Fisher's F. With one degree of freedom above, it is the two-sided tail of Student's t.
double f_tail(double statistic, double above, double below) {
  return boost::math::ibeta(below / 2, above / 2, below / (below + above * statistic));
}

std::optional<Uncertainty> uncertainty(double value, double variance, double freedom) {
  if (variance == 0) return std::nullopt;
  return Uncertainty{std::sqrt(variance), f_tail(value * value / variance, 1, freedom)};
}

double total_squares(const Column& column) {
  return std::pow(moments(column).deviation, 2) * static_cast<double>(column.size());
}

// Liang and Zeger's sandwich, with the usual correction for small samples.
void add_clustered_errors(Regression& fit, const Design& design, const VectorXd& residuals,
                          std::span<const std::size_t> groups) {
  Column sums(std::ranges::max(groups) + 1);
  if (sums.size() < 2) return;
  const auto count = static_cast<double>(sums.size());
  const double correction = count / (count - 1) * static_cast<double>(groups.size() - 1) /
                            static_cast<double>(fit.residual_freedom);
  for (Index i = 0; i < design.matrix.cols(); ++i) {
    std::ranges::fill(sums, 0);
    for (Index row = 0; row < residuals.size(); ++row) {
      sums[groups[row]] += design.influence(row, i) * residuals[row];
    }
    Coefficient& coefficient = fit.coefficients[i];
    coefficient.clustered =
        uncertainty(coefficient.value, correction * as_vector(sums).squaredNorm(), count - 1);
  }
}

}  // namespace

double Regression::predict(const Columns& predictors, std::size_t row) const {
  double sum = coefficients.front().value;
  for (std::size_t i = 0; i < predictors.size(); ++i) sum += coefficients[i + 1].value * predictors[i][row];
  return sum;
}

Regression regress(const Columns& predictors, const Column& target, std::span<const std::size_t> groups) {
  const Design design(predictors, target.size());
  Regression fit;
  fit.model_freedom = design.rank - 1;
  fit.residual_freedom = target.size() - design.rank;
  VectorXd residuals = as_vector(target);
  for (Index i = 0; i < design.matrix.cols(); ++i) {
    const double value = design.influence.col(i).dot(as_vector(target));
    fit.coefficients.push_back({value, design.identifies(i), {}, {}});
    residuals -= value * design.matrix.col(i);
  }
  const double total = total_squares(target);
  if (total == 0 || fit.residual_freedom == 0) return fit;

  const auto model_freedom = static_cast<double>(fit.model_freedom);
  const auto freedom = static_cast<double>(fit.residual_freedom);
  const double unexplained = std::min(residuals.squaredNorm(), total);
  const double variance = unexplained / freedom;
  fit.r2 = 1 - unexplained / total;
  fit.adjusted_r2 = 1 - variance * (model_freedom + freedom) / total;
  fit.residual_error = std::sqrt(variance);
  if (model_freedom > 0 && variance > 0) {
    const double statistic = (total - unexplained) / model_freedom / variance;
    fit.f_statistic = statistic;
    fit.f_p_value = f_tail(statistic, model_freedom, freedom);
  }
  for (Index i = 0; i < design.matrix.cols(); ++i) {
    Coefficient& coefficient = fit.coefficients[i];
    coefficient.classical =
        uncertainty(coefficient.value, variance * design.influence.col(i).squaredNorm(), freedom);
  }
  if (!groups.empty()) add_clustered_errors(fit, design, residuals, groups);
  return fit;
}

std::optional<double> cross_validated_r2(const Columns& predictors, const Column& target,
                                         std::span<const Fold> folds) {
  const double total = total_squares(target);
  if (folds.empty() || total == 0) return std::nullopt;
  double unexplained = 0;
  for (const auto& [train, test] : folds) {
    const Regression fit = regress(take_rows(predictors, train), take_rows(target, train));
    if (fit.residual_freedom == 0) return std::nullopt;
    for (const std::size_t row : test) unexplained += std::pow(target[row] - fit.predict(predictors, row), 2);
  }
  return 1 - unexplained / total;
}

std::vector<double> variance_inflation(const Columns& predictors) {
  std::vector<double> factors(predictors.size(), std::numeric_limits<double>::infinity());
  if (predictors.empty()) return factors;
  const Design design(predictors, predictors.front().size());
  for (Index i = 1; i < design.matrix.cols(); ++i) {
    if (design.identifies(i)) {
      factors[i - 1] = total_squares(predictors[i - 1]) * design.influence.col(i).squaredNorm();
    }
  }
  return factors;
}

}  // namespace libreward
