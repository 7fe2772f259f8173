#include "records/phrase_index.h"

#include <gmock/gmock.h>

#include <random>

namespace libreward {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(PhraseIndex, IgnoresSpaceButNotTheEndOfANumber) {
  PhraseIndex index;
  index.add(Wording("What is  2 + 3"), 0);
  index.add(Wording("What is 2+3\r\n"), 1);
  index.add(Wording(" "), 2);
  EXPECT_THAT(index.find_last(Wording("user\nWhat is 2 +3? Think.")).values, ElementsAre(0, 1));
  EXPECT_THAT(index.find_last(Wording("What is 2 + 34?")).values, IsEmpty());
}

TEST(PhraseIndex, EqualsTryingEveryPlace) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  const auto text_of = [&](std::size_t size) {
    std::string text;
    while (text.size() < size) text += "+-/"[random() % 3];
    return text;
  };
  for (int round = 0; round < 300; ++round) {
    PhraseIndex index;
    std::vector<std::string> phrases;
    for (std::size_t i = 0; i < 8; ++i)
      index.add(Wording(phrases.emplace_back(text_of(1 + random() % 5))), i);
    const std::string text = text_of(12);
    std::vector<std::size_t> expected;
    for (std::size_t end = text.size(); end > 0 && expected.empty(); --end) {
      for (std::size_t start = 0; start < end && expected.empty(); ++start) {
        for (std::size_t i = 0; i < phrases.size(); ++i) {
          if (phrases[i] == text.substr(start, end - start)) expected.push_back(i);
        }
      }
    }
    ASSERT_EQ(index.find_last(Wording(text)).values, expected) << text;
  }
}

}  // namespace
}  // namespace libreward
