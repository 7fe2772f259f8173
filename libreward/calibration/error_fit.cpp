#include "calibration/error_fit.h"

#include <Eigen/Cholesky>

namespace libreward {
namespace {

// Worth about ten examples, so that a few labels move the weights little.
constexpr double ridge = 10;

Eigen::Map<const Eigen::VectorXd> as_vector(const ErrorCues& cues) { return {cues.data(), std::ssize(cues)}; }

void add_example(const ErrorExample& example, const Eigen::VectorXd& weights, Eigen::VectorXd& ascent,
                 Eigen::MatrixXd& curvature) {
  Eigen::MatrixXd cues(weights.size(), std::ssize(example.passages));
  Eigen::VectorXd labelled(cues.cols());
  for (Eigen::Index i = 0; const CuedPassage& passage : example.passages) {
    cues.col(i) = as_vector(passage.cues);
    labelled[i++] = points_at(passage.span, example.first_error) ? 1 : 0;
  }
  if (labelled.sum() == 0) return;
  Eigen::VectorXd chances = cues.transpose() * weights;
  chances = (chances.array() - chances.maxCoeff()).max(-50).exp();
  chances /= chances.sum();
  labelled = labelled.cwiseProduct(chances);
  const Eigen::VectorXd mean = cues * chances;
  ascent += cues * labelled / labelled.sum() - mean;
  curvature += cues * chances.asDiagonal() * cues.transpose() - mean * mean.transpose();
}

}  // namespace

bool points_at(Span guess, Span first_error) {
  const auto holds_middle = [](Span outer, Span inner) {
    const std::size_t middle = (inner.start + inner.end) / 2;
    return middle >= outer.start && middle < outer.end;
  };
  return holds_middle(first_error, guess) || holds_middle(guess, first_error);
}

ErrorCues fit_error_cues(std::span<const ErrorExample> examples, const ErrorCues& start) {
  Eigen::VectorXd weights = as_vector(start);
  for (int round = 0; round < 100; ++round) {
    Eigen::VectorXd ascent = ridge * (as_vector(start) - weights);
    Eigen::MatrixXd curvature = ridge * Eigen::MatrixXd::Identity(weights.size(), weights.size());
    for (const ErrorExample& example : examples) add_example(example, weights, ascent, curvature);
    const Eigen::VectorXd step = curvature.ldlt().solve(ascent);
    // Newton's step can overshoot far from the optimum.
    weights += step / std::max(step.norm(), 1.0);
    if (step.norm() < 1e-7) break;
  }
  ErrorCues fitted{};
  std::ranges::copy(weights, fitted.begin());
  return fitted;
}

}  // namespace libreward
