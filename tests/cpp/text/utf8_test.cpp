#include "text/utf8.h"

#include <gmock/gmock.h>

namespace libreward {
namespace {

using testing::ElementsAre;
using Offsets = std::vector<std::size_t>;

TEST(CodePointOffsets, CountCharactersOfEveryWidth) {
  EXPECT_THAT(code_point_offsets("aé√😀b", Offsets{0, 1, 3, 3, 6, 10, 11}), ElementsAre(0, 1, 2, 2, 3, 4, 5));
}

TEST(CodePointOffsets, CountEachInvalidByteAsOne) {
  EXPECT_THAT(code_point_offsets("\xFF\xC0\x80x\xE2\x88", Offsets{1, 3, 4, 6}), ElementsAre(1, 3, 4, 6));
}

TEST(CodePointOffsets, CountAnEncodedSurrogateAsOne) {
  EXPECT_THAT(code_point_offsets("ok\xED\xA0\x80x\xED\xA0", Offsets{2, 5, 6, 8}), ElementsAre(2, 3, 4, 6));
}

TEST(CodePointOffsets, StopAtTheEndOfTheText) {
  EXPECT_THAT(code_point_offsets("é", Offsets{9}), ElementsAre(1));
}

}  // namespace
}  // namespace libreward
