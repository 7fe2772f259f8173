#include "encoder/tile_heights.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

namespace libreward {
namespace {

using ::testing::ElementsAre;

TEST(TileHeights, PadLittleAndEndWithTheFullTile) {
  EXPECT_THAT(tile_heights(528), ElementsAre(256, 512, 528));
  EXPECT_THAT(tile_heights(4096),
              ElementsAre(256, 512, 768, 1024, 1280, 1536, 1792, 2048, 2560, 3072, 3584, 4096));
}

TEST(TileHeights, OneBitInTheLastRowsRulesAHeightOut) {
  EncoderInfo model;
  model.words = 1000;
  model.max_step_tokens = 384;
  std::vector<float> vectors;
  const auto encode = [&](std::span<const Encoder::Tokens> steps, std::int64_t height) {
    vectors.clear();
    std::size_t rows = 0;
    for (const Encoder::Tokens step : steps) {
      vectors.push_back(static_cast<float>(std::accumulate(step.begin(), step.end(), 0)));
      rows += step.size();
    }
    EXPECT_EQ(rows, height);
    if (height == 512) vectors.back() = std::nextafter(vectors.back(), 0.0F);
    return std::span<const float>(vectors);
  };
  EXPECT_THAT(heights_with_equal_bits(tile_heights(1056), model, encode), ElementsAre(256, 768, 1024, 1056));
}

}  // namespace
}  // namespace libreward
