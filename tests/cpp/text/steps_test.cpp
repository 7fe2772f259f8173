#include "text/steps.h"

#include <gmock/gmock.h>

#include <array>
#include <random>

#include "base/error.h"
#include "small_vocabulary.h"

namespace libreward {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::FieldsAre;
using testing::SizeIs;

auto has_text(const char* text) { return Field(&Step::text, text); }

std::vector<TokenId> inner_tokens(const Steps& read) {
  std::vector<TokenId> tokens;
  for (const Step& step : read.steps)
    tokens.insert(tokens.end(), step.tokens.begin() + 1, step.tokens.end() - 1);
  return tokens;
}

TEST(Steps, HaveSpanTextAndFramedTokens) {
  const Steps read = read_steps("$a$ b. ab", small_tokenizer(), LongSteps::split, 5);
  EXPECT_THAT(read.steps, ElementsAre(FieldsAre(1, 6, "a b.", ElementsAre(cls, a, b, period, sep)),
                                      FieldsAre(7, 9, "ab", ElementsAre(cls, ab, sep))));
  EXPECT_EQ(read.long_steps, 0);
}

TEST(Steps, TruncationKeepsTheSpanAndTheClosingToken) {
  const Steps read = read_steps("a b a b", small_tokenizer(), LongSteps::truncate, 5);
  EXPECT_THAT(read.steps, ElementsAre(FieldsAre(0, 7, "a b a b", ElementsAre(cls, a, b, a, sep))));
  EXPECT_EQ(read.long_steps, 1);
}

TEST(Steps, SplitIntoEvenPiecesWithSpansOfTheirOwn) {
  const Steps read = read_steps("\n$a$ b \\(a\\) b", small_tokenizer(), LongSteps::split, 5);
  EXPECT_THAT(read.steps, ElementsAre(FieldsAre(2, 6, "a b", ElementsAre(cls, a, b, sep)),
                                      FieldsAre(9, 14, "a b", ElementsAre(cls, a, b, sep))));
  EXPECT_EQ(read.long_steps, 1);
}

TEST(Steps, SplitAtWhiteSpaceElseBetweenWordsElseInsideOne) {
  const auto split = [](const char* text) {
    return read_steps(text, small_tokenizer(), LongSteps::split, 7).steps;
  };
  EXPECT_THAT(split("a+b a+b+a"), ElementsAre(has_text("a+b"), has_text("a+b+a")));
  EXPECT_THAT(split("a+bbbbb"), ElementsAre(has_text("a+"), has_text("bbbbb")));
  EXPECT_THAT(split("bábbbb"), ElementsAre(has_text("báb"), has_text("bbb")));
}

TEST(Steps, NeedRoomForAToken) {
  EXPECT_THROW(read_steps("a", small_tokenizer(), LongSteps::split, 2), Error);
}

TEST(Steps, SplittingAnyBytesLosesNoTokenAndKeepsSpansInOrder) {
  constexpr std::array parts{"a",    "b",       "B",        " ",    "+",      ".",      "$",
                             "\\",   "<think>", "[SEP]",    "á",    "\u0301", "\u00A0", "\uD558",
                             "\xC2", "\xA0",    "\xED\xA0", "\x01", "\x1F"};
  const WordPiece tokenizer = small_tokenizer();
  for (unsigned seed = 0; seed < 3000; ++seed) {
    std::mt19937 random(seed);
    std::string text;
    while (text.size() < 60) text += parts[random() % parts.size()];
    const std::size_t max_tokens = 3 + random() % 8;
    const Steps split = read_steps(text, tokenizer, LongSteps::split, max_tokens);
    ASSERT_EQ(inner_tokens(split), inner_tokens(read_steps(text, tokenizer, LongSteps::truncate, 1000)));
    std::size_t end = 0;
    for (const Step& step : split.steps) {
      ASSERT_LE(step.tokens.size(), max_tokens);
      ASSERT_TRUE(end <= step.start && step.start <= step.end && step.end <= text.size()) << seed;
      end = step.end;
    }
  }
}

// Quadratic work on any of these would take hours.
TEST(Steps, ReadMegabyteLines) {
  const WordPiece tokenizer = small_tokenizer();
  constexpr std::size_t bytes = 1 << 20;
  for (const char filler : {'a', '\x01', '\xFF', ' ', '$'}) {
    EXPECT_THAT(read_steps("<" + std::string(bytes, filler), tokenizer, LongSteps::split, 384).steps,
                SizeIs(1));
  }
  for (const char filler : {'<', '.', '['}) {
    EXPECT_THAT(inner_tokens(read_steps(std::string(bytes, filler), tokenizer, LongSteps::split, 384)),
                SizeIs(bytes));
  }
}

}  // namespace
}  // namespace libreward
