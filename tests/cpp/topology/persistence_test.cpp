#include "topology/persistence.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <gudhi/Persistent_cohomology.h>
#include <gudhi/Simplex_tree.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <limits>
#include <numbers>
#include <random>
#include <vector>

#include "base/error.h"

namespace libreward {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr float forever = std::numeric_limits<float>::infinity();

struct Cloud {
  std::size_t points;
  std::vector<float> distances;

  Diagrams diagrams(std::int64_t work_limit = default_work_limit) const {
    return rips_persistence(distances, points, work_limit);
  }
};

Cloud make_cloud(std::size_t points, auto distance) {
  Cloud cloud{points, std::vector<float>(points * points)};
  for (std::size_t a = 0; a < points; ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      cloud.distances[a * points + b] = cloud.distances[b * points + a] = static_cast<float>(distance(a, b));
    }
  }
  return cloud;
}

// Independent lengths out of `levels` values, zero among them: ties, and no triangle inequality.
Cloud random_lengths(std::size_t points, unsigned levels, unsigned seed) {
  std::mt19937 random(seed);
  return make_cloud(points,
                    [&](auto, auto) { return 2.0 * static_cast<double>(random() % levels) / levels; });
}

// Points of a square grid, drawn with replacement: ties, duplicates and long-lived loops.
Cloud random_grid_points(std::size_t points, unsigned side, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<double> x(points), y(points);
  for (double& value : x) value = static_cast<double>(random() % side);
  for (double& value : y) value = static_cast<double>(random() % side);
  return make_cloud(points, [&](auto a, auto b) { return std::hypot(x[a] - x[b], y[a] - y[b]) / side; });
}

Diagrams simplex_tree_diagrams(const Cloud& cloud) {
  using Tree = Gudhi::Simplex_tree<>;
  namespace gudhi = Gudhi::persistent_cohomology;
  Tree tree;
  const int points = static_cast<int>(cloud.points);
  for (int a = 0; a < points; ++a) {
    tree.insert_simplex({a}, 0);
    for (int b = 0; b < a; ++b) tree.insert_simplex({b, a}, cloud.distances[a * points + b]);
  }
  tree.expansion(2);
  gudhi::Persistent_cohomology<Tree, gudhi::Field_Zp> cohomology(tree, tree.dimension() < 2);
  cohomology.init_coefficients(2);
  cohomology.compute_persistent_cohomology();
  const auto bars = [&](int dimension) {
    std::vector<Bar> sorted;
    for (const auto& [birth, death] : cohomology.intervals_in_dimension(dimension)) {
      sorted.push_back({static_cast<float>(birth), static_cast<float>(death)});
    }
    std::ranges::sort(sorted);
    return sorted;
  };
  return {bars(0), bars(1)};
}

void expect_same(const Diagrams& actual, const Diagrams& expected) {
  EXPECT_EQ(actual.h0, expected.h0);
  EXPECT_EQ(actual.h1, expected.h1);
  EXPECT_EQ(actual.subsampled, expected.subsampled);
}

void expect_on_every_target(const Cloud& cloud, const Diagrams& expected,
                            std::int64_t work_limit = default_work_limit) {
  static const auto targets = hwy::SupportedAndGeneratedTargets();
  for (const auto target : targets) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    expect_same(cloud.diagrams(work_limit), expected);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Persistence, EqualsTheSimplexTreeOnRandomClouds) {
  for (const std::size_t points : {0, 1, 2, 3, 4, 5, 7, 10, 16, 17, 33, 47, 64, 65}) {
    for (const unsigned levels : {2, 3, 6, 20, 1000000}) {
      for (unsigned seed = 0; seed < (points < 40 ? 12 : 2); ++seed) {
        SCOPED_TRACE(testing::Message() << points << " points, " << levels << " levels, seed " << seed);
        for (const auto make : {random_lengths, random_grid_points}) {
          const Cloud cloud = make(points, levels, seed);
          expect_on_every_target(cloud, simplex_tree_diagrams(cloud));
        }
      }
    }
  }
}

TEST(Persistence, TargetsAgreeOnRowsOfSeveralVectors) {
  const Cloud cloud = random_grid_points(700, 100, 1);
  expect_on_every_target(cloud, cloud.diagrams());
}

TEST(Persistence, FewerThanFourPointsHaveNoLoop) {
  const auto line = [](auto a, auto b) { return 0.25 * static_cast<double>(a * a - b * b); };
  expect_same(make_cloud(0, line).diagrams(), {});
  expect_same(make_cloud(1, line).diagrams(), {{{0, forever}}, {}});
  expect_same(make_cloud(2, line).diagrams(), {{{0, 0.25}, {0, forever}}, {}});
  expect_same(make_cloud(3, line).diagrams(), {{{0, 0.25}, {0, 0.75}, {0, forever}}, {}});
}

TEST(Persistence, UnitSquareLivesFromItsSideToItsDiagonal) {
  const Cloud square = make_cloud(4, [](auto a, auto b) { return a - b == 2 ? std::numbers::sqrt2 : 1; });
  EXPECT_THAT(square.diagrams().h1, ElementsAre(Bar{1, std::numbers::sqrt2_v<float>}));
}

TEST(Persistence, RepeatedPointsAddNoBars) {
  expect_same(make_cloud(200, [](auto, auto) { return 0; }).diagrams(), {{{0, forever}}, {}});
  expect_same(make_cloud(200, [](auto a, auto b) { return (a - b) % 2; }).diagrams(),
              {{{0, 1}, {0, forever}}, {}});
}

TEST(Persistence, LengthsTooCloseForOneByteKeepTheirOrder) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    Cloud cloud = random_lengths(40, 1000, seed);
    for (float& length : cloud.distances) length = length == 0 ? 0 : 1 + length / 1024;
    expect_on_every_target(cloud, simplex_tree_diagrams(cloud));
  }
}

TEST(Persistence, TheFirstPointMayBeAtNoDistanceFromAnyOther) {
  const Cloud cloud = make_cloud(20, [](auto a, auto b) { return b == 0 ? 0 : (a + b) % 3; });
  expect_on_every_target(cloud, {{{0, forever}}, {}});
}

TEST(Persistence, NegativeZeroIsZero) {
  expect_same(make_cloud(3, [](auto a, auto) { return a == 1 ? -0.0 : 1.0; }).diagrams(),
              {{{0, 1}, {0, forever}}, {}});
}

TEST(Persistence, EqualDistancesStayExactAtTheLargestSize) {
  const Diagrams diagrams = make_cloud(max_exact_points, [](auto, auto) { return 1; }).diagrams();
  EXPECT_FALSE(diagrams.subsampled);
  EXPECT_EQ(std::ranges::count(diagrams.h0, Bar{0, 1}), max_exact_points - 1);
  EXPECT_THAT(diagrams.h1, IsEmpty());
}

TEST(Persistence, PastTheWorkLimitEveryTargetTakesTheSameSubsample) {
  const Cloud cloud = random_lengths(300, 1000000, 1);
  constexpr std::int64_t work_limit = 1'000'000;
  const Diagrams diagrams = cloud.diagrams(work_limit);
  EXPECT_TRUE(diagrams.subsampled);
  EXPECT_LE(diagrams.h0.size(), 150);
  EXPECT_FALSE(diagrams.h1.empty());
  expect_on_every_target(cloud, diagrams, work_limit);
}

TEST(Persistence, NoWorkAtAllLeavesOnePoint) {
  expect_same(random_lengths(50, 100, 1).diagrams(0), {{{0, forever}}, {}, true});
}

TEST(Persistence, ConcurrentCallsEqualASerialOne) {
  const Cloud cloud = random_grid_points(200, 1000, 1);
  std::vector<std::future<Diagrams>> calls(8);
  for (auto& call : calls) call = std::async(std::launch::async, [&] { return cloud.diagrams(); });
  for (auto& call : calls) expect_same(call.get(), cloud.diagrams());
}

TEST(Persistence, RefusesAMatrixOfTheWrongSize) {
  EXPECT_THROW(rips_persistence(std::vector<float>(8), 3), Error);
  constexpr std::size_t too_many = max_exact_points + 1;
  EXPECT_THROW(rips_persistence(std::vector<float>(too_many * too_many), too_many), Error);
}

}  // namespace
}  // namespace libreward
