#include "topology/features.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace libreward {
namespace {

using testing::_;
using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::Optional;

constexpr Bar infinite_bar{0, std::numeric_limits<float>::infinity()};
constexpr auto undefined = std::nullopt;

auto near(double value) { return Optional(DoubleNear(value, 1e-12)); }

TEST(Features, NoFiniteBarDefinesNothing) {
  EXPECT_THAT(shape_features({}), Each(undefined));
  EXPECT_THAT(shape_features({{infinite_bar}, {}}), Each(undefined));
}

TEST(Features, TwoPointsGiveAUniformCurveAndNoLoop) {
  EXPECT_THAT(shape_features({{{0, 0.5}, infinite_bar}, {}}),
              ElementsAre(near(std::sqrt(1.0 / 12)), near(1), undefined, undefined, undefined));
}

TEST(Features, TheInfiniteBarIsAliveThroughout) {
  // 4 on [0, 1/2) and 2, exactly half the peak, on [1/2, 1): mean 5/12 and mean square 1/4.
  EXPECT_THAT(shape_features({{{0, 1}, {0, 1}, {0, 2}, infinite_bar}, {}}),
              ElementsAre(near(std::sqrt(11.0) / 12), near(1), _, _, _));
}

TEST(Features, WidthEndsWhereTheCurveFallsBelowHalfItsPeak) {
  EXPECT_THAT(shape_features({{{0, 0.25}, {0, 0.25}, {0, 0.5}, {0, 2}, infinite_bar}, {}})[1], near(0.25));
}

TEST(Features, WidthSpansTheDipsBetweenHighParts) {
  const Diagrams diagrams{{}, {{1, 2}, {1.125, 1.25}, {1.125, 1.25}, {1.5, 1.75}}};
  EXPECT_THAT(shape_features(diagrams), ElementsAre(_, _, near(0.625), near(1.5), near(2)));
}

TEST(Features, ABarThatStartsAsAnotherEndsMakesNoPeak) {
  EXPECT_THAT(shape_features({{}, {{1, 1.5}, {1, 1.5}, {1.5, 2}}})[2], near(1));
}

std::optional<double> feature(const Diagrams& diagrams, std::string_view name) {
  return all_features(diagrams).at(std::ranges::find(all_feature_names, name) - all_feature_names.begin());
}

TEST(AllFeatures, IncludeTheRewardsUnderTheSameNames) {
  const Diagrams diagrams{{{0, 0.25}, {0, 0.5}, {0, 0.5}, {0, 0.5}, {0, 2}, infinite_bar},
                          {{1, 2}, {1.5, 1.75}}};
  for (std::size_t i = 0; i < feature_names.size(); ++i) {
    EXPECT_EQ(feature(diagrams, feature_names[i]), shape_features(diagrams)[i]);
  }
}

TEST(AllFeatures, TheInfiniteBarCountsWithALifetimeOfZero) {
  EXPECT_THAT(all_features({}), Each(undefined));
  EXPECT_THAT(feature({{infinite_bar}, {}}, "h0_count"), near(1));
  EXPECT_EQ(feature({{infinite_bar}, {}}, "h0_mean_life"), undefined);
  const Diagrams diagrams{{{0, 0.75}, {0, 0.75}, infinite_bar}, {}};
  EXPECT_THAT(feature(diagrams, "h0_mean_life"), near(0.5));
  EXPECT_THAT(feature(diagrams, "h0_entropy"), near(std::log(2)));
  EXPECT_THAT(feature(diagrams, "h0_skewness"), near(0));
  EXPECT_THAT(feature(diagrams, "h0_landscape_mean"), near(0.75 / 6));
}

TEST(AllFeatures, TheLandscapeFollowsNestedCrossingTouchingAndSeparateBars) {
  // Corner heights 0, 2, 1, 2, 0, 1, 0, 0, 1, 0.
  const Diagrams diagrams{{}, {{0, 1}, {0, 4}, {1, 2}, {2, 6}, {6, 8}, {10, 12}}};
  EXPECT_THAT(feature(diagrams, "h1_landscape_mean"), near(0.7));
  EXPECT_THAT(feature(diagrams, "h1_landscape_max"), near(2));
  EXPECT_THAT(feature(diagrams, "h1_landscape_area"), near(9));
  EXPECT_THAT(feature(diagrams, "h1_betti_location"), near(0));
}

}  // namespace
}  // namespace libreward
