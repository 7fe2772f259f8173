#include "alignment/alignment.h"

#include <gmock/gmock.h>

#include <array>

namespace libreward {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;
using testing::Pair;

template <std::size_t Size>
Similarities view(const std::array<float, Size>& values, std::size_t gold_steps) {
  return {values.data(), Size / gold_steps, gold_steps, gold_steps};
}

TEST(Align, KeepsOrderAndAveragesThePairs) {
  constexpr std::array values{0.0F, 0.5F, 1.0F, 0.0F, 0.0F, 0.25F};
  EXPECT_THAT(align(view(values, 2), AlignmentMode::global, 0),
              FieldsAre(ElementsAre(Pair(1, 0), Pair(2, 1)), 0.625, 1.0));
}

TEST(Align, BreaksTiesTowardsTheLastMatchGloballyAndTheFirstLocally) {
  constexpr std::array values{0.5F, 0.5F, 0.5F};
  EXPECT_THAT(align(view(values, 1), AlignmentMode::global, 0).pairs, ElementsAre(Pair(2, 0)));
  EXPECT_THAT(align(view(values, 1), AlignmentMode::local, 0).pairs, ElementsAre(Pair(0, 0)));
}

TEST(Align, AGapCostForcesPoorMatchesOnlyGlobally) {
  constexpr std::array values{-0.5F, -1.0F, -1.0F, 1.0F};
  EXPECT_THAT(align(view(values, 2), AlignmentMode::global, 1),
              FieldsAre(ElementsAre(Pair(0, 0), Pair(1, 1)), 0.25, 1.0));
  EXPECT_THAT(align(view(values, 2), AlignmentMode::local, 1), FieldsAre(ElementsAre(Pair(1, 1)), 1.0, 0.5));
}

TEST(Align, GivesZerosWhenNothingMatches) {
  constexpr std::array negative{-0.5F};
  for (const auto mode : {AlignmentMode::global, AlignmentMode::local}) {
    for (const Similarities& similarities : {Similarities{}, Similarities{nullptr, 3, 0, 0},
                                             Similarities{nullptr, 0, 3, 3}, view(negative, 1)}) {
      EXPECT_THAT(align(similarities, mode, 0), FieldsAre(IsEmpty(), 0.0, 0.0));
    }
  }
}

TEST(Align, ReadsOnlyItsOwnColumnsOfAWiderMatrix) {
  constexpr std::array values{0.25F, 1.0F, 0.5F, 1.0F};
  const Similarities first_column{values.data(), 2, 1, 2};
  EXPECT_EQ(align(first_column, AlignmentMode::global, 0).score, 0.5);
  EXPECT_THAT(prefix_totals(first_column), ElementsAre(0.25, 0.5));
}

TEST(PrefixTotals, RiseOnlyWhenAStepImprovesTheMatching) {
  constexpr std::array values{-1.0F, -1.0F, 0.0F, 0.5F, 1.0F, 0.0F, 1.0F, 0.0F, 0.0F, 0.25F};
  EXPECT_THAT(prefix_totals(view(values, 2)), ElementsAre(0, 0.5, 1, 1, 1.25));
}

TEST(PrefixTotals, AreZeroWithoutGold) { EXPECT_THAT(prefix_totals({nullptr, 2, 0, 0}), ElementsAre(0, 0)); }

}  // namespace
}  // namespace libreward
