#include "calibration/pair_fit.h"

#include <Eigen/Cholesky>
#include <cmath>

namespace libreward {
namespace {

// Gives `visit` each pair's difference and its share of the loss.
void for_each_pair(const Columns& predictors, std::span<const Group> groups, const auto& visit) {
  Eigen::VectorXd difference(predictors.size());
  double total = 0;
  for (const Group& group : groups) total += group.weight;
  for (const Group& group : groups) {
    const double share = group.weight / total / static_cast<double>(group.right.size() * group.wrong.size());
    for (const std::size_t right : group.right) {
      for (const std::size_t wrong : group.wrong) {
        for (Eigen::Index i = 0; const Column& column : predictors)
          difference[i++] = column[right] - column[wrong];
        visit(difference, share);
      }
    }
  }
}

}  // namespace

std::vector<double> fit_pairs(const Columns& predictors, std::span<const Group> groups,
                              std::span<const Prior> priors) {
  const auto size = std::ssize(priors);
  // Newton's method from 0, where the curvature is greatest, so that the first steps fall short.
  Eigen::VectorXd weights = Eigen::VectorXd::Zero(size);
  for (int round = 0; round < 100; ++round) {
    Eigen::VectorXd descent(size);
    Eigen::MatrixXd curvature = Eigen::MatrixXd::Zero(size, size);
    for (Eigen::Index i = 0; const auto& [centre, strength] : priors) {
      descent[i] = strength * (centre - weights[i]);
      curvature(i, i) = strength;
      ++i;
    }
    for_each_pair(predictors, groups, [&](const Eigen::VectorXd& difference, double share) {
      const double miss = 1 / (1 + std::exp(difference.dot(weights)));
      descent += share * miss * difference;
      curvature.noalias() += share * miss * (1 - miss) * difference * difference.transpose();
    });
    const Eigen::VectorXd step = curvature.ldlt().solve(descent);
    weights += step;
    if (step.norm() < 1e-9) break;
  }
  return {weights.begin(), weights.end()};
}

double pair_loss(const Columns& predictors, std::span<const Group> groups, std::span<const double> weights) {
  const Eigen::Map<const Eigen::VectorXd> direction(weights.data(), std::ssize(weights));
  double loss = 0;
  for_each_pair(predictors, groups, [&](const Eigen::VectorXd& difference, double share) {
    loss += share * std::log1p(std::exp(-difference.dot(direction)));
  });
  return loss;
}

}  // namespace libreward
