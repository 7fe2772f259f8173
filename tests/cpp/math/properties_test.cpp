#include <gtest/gtest.h>

#include <cmath>
#include <ctime>
#include <random>
#include <string>

#include "math/formulas.h"
#include "math/judge.h"
#include "math/rational.h"

namespace libreward {
namespace {

// A random expression in two spellings, with its value by the processor's own arithmetic.
struct Expression {
  std::string latex;
  std::string plain;
  long double value = 0;
};

class Properties : public testing::Test {
 protected:
  int between(int least, int most) { return least + static_cast<int>(random_() % (most - least + 1)); }
  std::string number(int least, int most) { return std::to_string(between(least, most)); }

  Expression expression(int depth) {
    if (depth == 0) {
      const std::string digits = number(1, 99) + (between(0, 3) == 0 ? "." + number(1, 9) : "");
      return {digits, digits, std::stold(digits)};
    }
    Expression a = expression(depth - 1);
    const Expression b = expression(between(0, depth - 1));
    const std::string left = "\\left(" + a.latex + "\\right)", right = "(" + b.latex + ")";
    const std::string one = "(" + a.plain + ")", other = "(" + b.plain + ")";
    switch (between(0, 5)) {
      case 0:
        return {a.latex + " + " + b.latex, b.plain + "+" + a.plain, a.value + b.value};
      case 1:
        return {a.latex + " - " + right, a.plain + " − " + other, a.value - b.value};
      case 2:
        return {left + " \\cdot " + right, other + " × " + one, a.value * b.value};
      case 3:
        return {left + "^{2}", one + "²", a.value * a.value};
      case 4:
        return {"\\sqrt{|" + a.latex + "|}", "sqrt(abs(" + a.plain + "))", std::sqrt(std::abs(a.value))};
      default:
        if (std::abs(b.value) < 1e-9) return a;
        return {"\\frac{" + a.latex + "}{" + b.latex + "}", one + " / " + other, a.value / b.value};
    }
  }

  std::string digits(int count) {
    std::string text = number(1, 9);
    while (--count > 0) text += number(0, 9);
    return text;
  }

 private:
  std::mt19937 random_{1};  // NOLINT(bugprone-random-generator-seed)
};

std::string boxed(const std::string& answer) { return "So \\boxed{" + answer + "}."; }

TEST_F(Properties, APrintedExpressionReadsBackToItsValue) {
  for (int round = 0; round < 2000; ++round) {
    const auto [latex, plain, value] = expression(between(1, 3));
    for (const std::string& text : {latex, plain}) {
      EXPECT_NEAR(answer_value(text).value_or(NAN), static_cast<double>(value), 1e-9 * (1 + std::abs(value)))
          << text;
    }
  }
}

TEST_F(Properties, TwoSpellingsAgreeAndTheirEqualityHolds) {
  for (int round = 0; round < 2000; ++round) {
    const auto [latex, plain, value] = expression(between(1, 3));
    EXPECT_TRUE(judge(boxed(latex), plain)) << latex;
    const std::vector<Check> checks =
        read_formulas(std::string("\\[").append(latex).append(" = ").append(plain)).checks;
    ASSERT_EQ(checks.size(), 1U) << latex;
    EXPECT_TRUE(checks[0].holds && checks[0].left == checks[0].right) << latex;
  }
}

TEST_F(Properties, AProductAgreesWithItsExpansionAndWithNoNeighbour) {
  for (int round = 0; round < 500; ++round) {
    const int a = between(1, 99), b = between(1, 99), c = between(2, 9);
    const auto text = [](int integer) { return std::to_string(integer); };
    const std::string product = "(" + text(c) + "x + " + text(a) + "y)(x - " + text(b) + ")";
    const auto expansion = [&](int error) {
      return text(c) + "x^2 + " + text(a) + "xy - " + text(b * c + error) + "x - " + text(a * b) + "y";
    };
    EXPECT_TRUE(judge(boxed(product), expansion(0))) << product;
    EXPECT_FALSE(judge(boxed(product), expansion(1))) << product;
  }
}

TEST_F(Properties, AChangedDigitNeverAgrees) {
  for (int round = 0; round < 2000; ++round) {
    const std::string tail = std::array{"", "/7", ".25", " \\text{ cm}", "x + 1"}.at(between(0, 4));
    const std::string gold = digits(between(1, 60));
    std::string changed = gold;
    char& digit = changed[between(0, static_cast<int>(gold.size()) - 1)];
    digit = static_cast<char>('0' + (digit - '0' + between(1, 9)) % 10);
    EXPECT_FALSE(judge(boxed(changed + tail), gold + tail)) << changed << tail;
    EXPECT_NE(read_formulas(changed).claims.at(0).fingerprint, read_formulas(gold).claims.at(0).fingerprint);
  }
}

TEST_F(Properties, RationalsKeepTheirLawsAcrossTheSizeOfAWord) {
  using math::Rational;
  const auto rational = [&] {
    return Rational::from_digits(digits(between(1, 22))) / Rational::from_digits(digits(between(1, 22))) *
           (2 * between(0, 1) - 1);
  };
  for (int round = 0; round < 2000; ++round) {
    const Rational a = rational(), b = rational(), c = rational();
    EXPECT_TRUE((a + b) * c == a * c + b * c && (a + b) - b == a && a * b / b == a);
    EXPECT_TRUE(a.floor() <= a && a < a.floor() + 1);
    EXPECT_NEAR((a * b).to_double() / a.to_double() / b.to_double(), 1, 1e-14);
  }
}

TEST(Work, DoesNotDoubleWithEachLevelOfNesting) {
  std::string one = "1", other = "2";
  for (int level = 0; level < 30; ++level) {
    one.insert(0, "x=(") += ')';
    other.insert(0, "x=(") += ')';
  }
  const std::clock_t start = std::clock();
  EXPECT_FALSE(judge(boxed(one), other));
  EXPECT_LT(std::clock() - start, CLOCKS_PER_SEC);
}

// Quadratic work on 200 KB would take minutes.
TEST(Work, IsBoundedForEachByte) {
  for (const std::string piece : {"(",
                                  "{",
                                  "\\boxed{",
                                  "\\boxed{1}",
                                  "\\boxed{9^{9999}}",
                                  "\\boxed{x^{999}} or ",
                                  " ",
                                  "9",
                                  "999!=",
                                  "9^{9999}/7^{9999}=",
                                  "$",
                                  "$1",
                                  "|",
                                  "1+",
                                  "-",
                                  "a ",
                                  "1 a ",
                                  "\\,",
                                  "\\quad 1",
                                  "answer is ",
                                  "Answer: 1\n",
                                  "Answer: x^{999}, ",
                                  "#### ",
                                  "<",
                                  "1,000",
                                  "\\text{",
                                  "答案",
                                  "\\binom{9999}{999},",
                                  "1e999+"}) {
    std::string text;
    while (text.size() < 200'000) text += piece;
    const std::clock_t start = std::clock();
    read_formulas(text);
    judge(text, "75");
    judge("\\boxed{" + text.substr(0, 4000) + "}", text);
    EXPECT_LT(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC, 1) << piece;
  }
}

}  // namespace
}  // namespace libreward
