#include "reward/numerals.h"

#include <gmock/gmock.h>

namespace libreward {
namespace {

using testing::ElementsAre;

std::vector<double> values_in(std::string_view text) {
  std::vector<double> values;
  while (const auto numeral = take_numeral(text)) values.push_back(numeral->value);
  return values;
}

TEST(Numerals, ReadsEachSpellingOfOneValue) {
  EXPECT_THAT(values_in("12500, 012500; 12,500 = 12{,}500 = 12,!500 = 12500.00."),
              testing::AllOf(testing::SizeIs(6), testing::Each(12500)));
}

TEST(Numerals, KeepsListsApart) {
  EXPECT_THAT(values_in("(1,22) 3,4444 5555,666 -7.5.8"), ElementsAre(1, 22, 3, 4444, 5555, 666, 7.5, 8));
}

TEST(Numerals, StaysFinite) { EXPECT_THAT(values_in(std::string(400, '9')), ElementsAre(0)); }

}  // namespace
}  // namespace libreward
