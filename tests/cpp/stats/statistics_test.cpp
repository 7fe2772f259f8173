#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "stats/clustering.h"
#include "stats/folds.h"
#include "stats/regression.h"

namespace libreward {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Optional;

auto near(double value) { return DoubleNear(value, 1e-9); }

const Column line = {0, 1, 2, 3};
const Column target = {1, 3, 2, 6};

TEST(Regression, MatchesTheClosedFormForALine) {
  const Regression fit = regress({line}, target);
  EXPECT_THAT(fit.coefficients[0].value, near(0.9));
  EXPECT_THAT(fit.coefficients[1].value, near(1.4));
  EXPECT_THAT(fit.r2, Optional(near(0.7)));
  EXPECT_THAT(fit.adjusted_r2, Optional(near(0.55)));
  const Uncertainty slope = fit.coefficients[1].classical.value_or(Uncertainty{});
  EXPECT_THAT(slope.standard_error, near(std::sqrt(0.42)));
  // With two degrees of freedom, the p-value is 1 - |r|.
  EXPECT_THAT(slope.p_value, near(1 - std::sqrt(0.7)));
}

TEST(Regression, CollinearPredictorsShareTheirEffect) {
  const Columns predictors = {line, {0, 2, 4, 6}, {0, 0, 0, 0}};
  const Regression fit = regress(predictors, target);
  EXPECT_EQ(fit.model_freedom, 1);
  EXPECT_THAT(fit.r2, Optional(near(0.7)));
  EXPECT_THAT(fit.coefficients[1].value, near(1.4 / 5));
  EXPECT_THAT(fit.coefficients[2].value, near(2.8 / 5));
  for (std::size_t i = 0; i < 4; ++i) EXPECT_EQ(fit.coefficients[i].identified, i == 0);
  EXPECT_THAT(variance_inflation(predictors), testing::Each(INFINITY));
}

TEST(Regression, TooFewRowsOrAConstantTargetLeaveTheFitUndefined) {
  EXPECT_FALSE(regress({{1, 2}, {5, 3}, {0, 7}}, {1, 2}).r2);
  EXPECT_FALSE(regress({{1}}, {1}).r2);
  EXPECT_FALSE(regress({line}, {0.1, 0.1, 0.1, 0.1}).r2);
}

TEST(Regression, CrossValidationPredictsOnlyUnseenRows) {
  // Each half is predicted by the other's mean, 4 or 2.
  const std::vector<Fold> folds = {{{2, 3}, {0, 1}}, {{0, 1}, {2, 3}}};
  EXPECT_THAT(cross_validated_r2({}, target, folds), Optional(near(1 - 26.0 / 14)));
  EXPECT_FALSE(cross_validated_r2({line}, target, folds));
}

TEST(Folds, KeepAProblemOnOneSide) {
  const std::vector<std::string> problems = {"c", "a", "b", "a", "c"};
  const std::vector<Fold> folds = folds_by_problem(problems, 2);
  ASSERT_EQ(folds.size(), 2);
  EXPECT_THAT(folds[0].test, ElementsAre(0, 1, 3, 4));
  EXPECT_THAT(folds[0].train, ElementsAre(2));
  EXPECT_THAT(folds[1].test, ElementsAre(2));
  EXPECT_EQ(folds_by_problem(problems, 10).size(), 3);
  EXPECT_THAT(folds_by_problem(std::vector<std::string>{"a", "a"}, 2), IsEmpty());
}

TEST(Clustering, JoinsMultiplesOfEitherSignAndLeavesAConstantAlone) {
  const Columns features = {line, {1, -1, -1, 1}, {0, -0.1, -0.2, -0.3}, {7, 7, 7, 7}, {3, -3, -3, 3}};
  const Partition best = best_partition(features);
  EXPECT_THAT(best.clusters, ElementsAre(Cluster{0, 2}, Cluster{1, 4}, Cluster{3}));
  EXPECT_THAT(best.silhouette, near(0.8));
  EXPECT_THAT(representatives(features, best.clusters)[1], ElementsAre(1, -1, -1, 1));
}

}  // namespace
}  // namespace libreward
