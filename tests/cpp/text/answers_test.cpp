#include "text/answers.h"

#include <gtest/gtest.h>

#include <string>

namespace libreward {
namespace {

TEST(Answers, ReadsNumbersAsTheyAreWritten) {
  const std::pair<const char*, double> cases[] = {
      {"033", 33},           {"-4", -4},
      {"1,000", 1000},       {"50,\\!625", 50625},
      {"1{,}200", 1200},     {"\\dfrac{3}{4}", .75},
      {"-\\frac12", -.5},    {"3/8", .375},
      {"$5.50", 5.5},        {"60^\\circ", 60},
      {"x = 7", 7},          {"12 apples.", 12},
      {"\\textbf{12}", 12},  {"137 \\frac{1}{2}", 137.5},
      {"5\\text{ cm}^2", 5}, {"**18**", 18},
  };
  for (const auto& [text, value] : cases) EXPECT_EQ(numeric_value(text).value_or(0), value) << text;
}

TEST(Answers, TakesNoExpressionForANumber) {
  for (const char* text :
       {"", "4\\pi", "2i", "2 x", "3\\sqrt{2}", "(1,2)", "1, 2", "1/0", "5 or 6", "Friday"}) {
    EXPECT_EQ(numeric_value(text), std::nullopt) << text;
  }
}

TEST(Answers, FindsTheLastAnswer) {
  EXPECT_EQ(final_answer("\\boxed{1} No: \\boxed{\\frac{2}{3}}."), "\\frac{2}{3}");
  EXPECT_EQ(final_answer("So 5.\nFINAL ANSWER:\n<answer>\n66\n</answer>"), "66");
  EXPECT_EQ(final_answer("\\boxed{1}\n**Final Answer:** 2"), "2");
  EXPECT_EQ(final_answer("\\boxed{1} is my final answer, I think."), "1");
  EXPECT_EQ(final_answer("Add them.\n#### 17\n"), "17");
  EXPECT_EQ(final_answer("The answer is 9. Done."), "9");
  EXPECT_EQ(final_answer("Plan\n#### 1\nAdd them."), std::nullopt);
  EXPECT_EQ(final_answer("\\boxed{1} No: \\boxed{2"), std::nullopt);
}

TEST(Answers, JudgesOnlyWhatItCan) {
  EXPECT_EQ(ends_in_answer("\\boxed{33}", "033"), true);
  EXPECT_EQ(ends_in_answer("\\boxed{0.5}", "\\frac{1}{2}"), true);
  EXPECT_EQ(ends_in_answer("\\boxed{12345678901}", "12345678902"), false);
  EXPECT_EQ(ends_in_answer("I give up", "4\\pi"), false);
  EXPECT_EQ(ends_in_answer("\\boxed{4 \\pi}", "4\\pi"), true);
  EXPECT_EQ(ends_in_answer("\\boxed{\\pi \\cdot 4}", "4\\pi"), std::nullopt);
}

TEST(Answers, SurvivesEndlessNesting) {
  std::string trace;
  for (int i = 0; i < 200'000; ++i) trace += "\\boxed{";
  EXPECT_EQ(ends_in_answer(trace, "1"), false);
  EXPECT_EQ(ends_in_answer("\\boxed{" + std::string(1'000'000, '1') + "}", "1"), false);
}

}  // namespace
}  // namespace libreward
