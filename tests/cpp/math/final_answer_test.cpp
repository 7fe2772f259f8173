#include "math/final_answer.h"

#include <gtest/gtest.h>

#include "math/judge.h"

namespace libreward {
namespace {

TEST(FinalAnswer, IsTheLastCommitment) {
  EXPECT_EQ(final_answer_text("\\boxed{1} No: \\boxed{\\frac{2}{3}}."), "\\frac{2}{3}");
  EXPECT_EQ(final_answer_text("So 5.\nFINAL ANSWER:\n<answer>\n66\n</answer>"), "66");
  EXPECT_EQ(final_answer_text("\\boxed{1}\n**Final Answer:** 2"), "2");
  EXPECT_EQ(final_answer_text("\\boxed{1} is my final answer, I think."), "1");
  EXPECT_EQ(final_answer_text("Add them.\n#### 17\n"), "17");
  EXPECT_EQ(final_answer_text("The answer is 9. Done."), "9");
  EXPECT_EQ(final_answer_text("\\boxed{1} No: \\boxed{2"), "");
}

TEST(FinalAnswer, KeepsEarlierOnesApartFromAHedge) {
  const std::string_view text = "I get \\boxed{1}. Wait, that is wrong.\nIt is \\boxed{2} or \\boxed{3, 4}.";
  const FinalAnswer found = find_final_answer(text).value_or(FinalAnswer());
  ASSERT_EQ(found.earlier.size(), 1U);
  EXPECT_EQ(found.earlier[0].of(text), "1");
  EXPECT_EQ(found.span.of(text), "2} or \\boxed{3, 4");
  EXPECT_EQ(found.candidates, 3U);
}

TEST(FinalAnswer, OneValueIsNoHedge) {
  for (const char* text : {"\\boxed{0.5} or \\boxed{1/2}", "\\boxed{(1, 2)}", "\\boxed{x = 1, y = 2}",
                           "\\boxed{1,000}", "\\boxed{x < 1 \\text{ or } x > 2}"}) {
    EXPECT_EQ(find_final_answer(text).value_or(FinalAnswer{{}, {}, 0, {}}).candidates, 1U) << text;
  }
}

TEST(AnswerValue, IsThatOfOneRealNumber) {
  const std::pair<const char*, double> cases[] = {
      {"033", 33},  {"-\\frac12", -.5}, {"$5.50", 5.5},        {"60^\\circ", 60},
      {"x = 7", 7}, {"12 apples.", 12}, {"5\\text{ cm}^2", 5}, {"**18**", 18}};
  for (const auto& [text, value] : cases) EXPECT_EQ(answer_value(text), value) << text;
  for (const char* text : {"", "2i", "2 x", "(1,2)", "1, 2", "1/0", "5 or 6", "Friday"})
    EXPECT_EQ(answer_value(text), std::nullopt) << text;
}

}  // namespace
}  // namespace libreward
