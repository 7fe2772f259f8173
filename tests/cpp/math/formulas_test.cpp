#include "math/formulas.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

namespace libreward {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Kind = Claim::Kind;

std::vector<double> numerals(std::string_view text) {
  std::vector<double> values;
  for (const Claim& claim : read_formulas(text).claims) {
    if (claim.kind == Kind::numeral) values.push_back(claim.value);
  }
  return values;
}

std::uint64_t fingerprint(const std::string& formula, Kind kind) {
  for (const Claim& claim : read_formulas("\\(" + formula + "\\)").claims) {
    if (claim.kind == kind) return claim.fingerprint;
  }
  ADD_FAILURE() << "no such claim in " << formula;
  return 0;
}

// A + for each check that holds, and a - for each that fails.
std::string verdicts(std::string_view text) {
  std::string signs;
  for (const Check& check : read_formulas(text).checks) signs += check.holds ? '+' : '-';
  return signs;
}

TEST(Formulas, GivesTheOperandsOfAFractionThatOpensACheck) {
  const auto operands = [](std::string_view text) {
    std::vector<std::string_view> spellings;
    for (const Claim& claim : read_formulas(text).claims) {
      if (claim.kind == Kind::operand) spellings.push_back(text.substr(claim.start, claim.end - claim.start));
    }
    return spellings;
  };
  EXPECT_THAT(operands("They fill 3,780 / 400 = 9.45 buses."), ElementsAre("3,780", "400"));
  EXPECT_THAT(operands(R"($x = \dfrac{ 378 }4 = 94.5$)"), ElementsAre("378", "4"));
  EXPECT_THAT(operands("It is 3/4, and 1 - 0.25 = 3/4."), IsEmpty());
}

TEST(Formulas, ReadsEachNumeralAsItIsWritten) {
  EXPECT_THAT(numerals(R"(033, 2.50, .5, 10{,}000, 50,\!625, 1,000 and 2e3)"),
              ElementsAre(33, 2.5, .5, 1e4, 50625, 1e3, 2e3));
  EXPECT_THAT(numerals(R"($\frac34$, 3/8, 3 1/4, $1\tfrac{1}{2}$, ¾, ７５, $101_2$)"),
              ElementsAre(.75, .375, 3.25, 1.5, .75, 75, 5));
  EXPECT_THAT(numerals("It is -5, and x - 3 or 7-2."), ElementsAre(-5, 3, 7, 2));
  EXPECT_THAT(numerals("1,2,300"), ElementsAre(1, 2, 300));
  EXPECT_THAT(numerals("1. Add 4.\n### Step 2: take $a_3$ and 9\n- 8 more"), ElementsAre(4, 9, 8));
  EXPECT_THAT(numerals(R"($\int 7 \oplus (12$)"), ElementsAre(7, 12));
}

TEST(Formulas, EqualMeaningsShareAFingerprint) {
  EXPECT_EQ(fingerprint("0.75", Kind::numeral), fingerprint("\\frac34", Kind::numeral));
  EXPECT_EQ(fingerprint("4", Kind::numeral), fingerprint("\\sqrt2 \\sqrt8", Kind::value));
  EXPECT_EQ(fingerprint("2432902008176640000", Kind::numeral), fingerprint("20!", Kind::value));
  EXPECT_EQ(fingerprint("(x-3)(x+2)", Kind::expression), fingerprint("x^2-x-6", Kind::expression));
  EXPECT_EQ(fingerprint("f(x+x)", Kind::expression), fingerprint("f(2x)", Kind::expression));
  EXPECT_EQ(fingerprint("6x+4y=14", Kind::equation), fingerprint("7-3x=2y", Kind::equation));
  EXPECT_EQ(fingerprint("x<3", Kind::equation), fingerprint("-2x>-6", Kind::equation));
}

TEST(Formulas, DifferentMeaningsDoNot) {
  EXPECT_NE(fingerprint("2432902008176640001", Kind::numeral), fingerprint("20!", Kind::value));
  EXPECT_NE(fingerprint("-4", Kind::numeral), fingerprint("4", Kind::numeral));
  EXPECT_NE(fingerprint("x-y", Kind::expression), fingerprint("y-x", Kind::expression));
  EXPECT_NE(fingerprint("2x_1", Kind::expression), fingerprint("2x_2", Kind::expression));
  EXPECT_NE(fingerprint("(1,2)", Kind::value), fingerprint("(2,1)", Kind::value));
  EXPECT_NE(fingerprint("x<3", Kind::equation), fingerprint("x>3", Kind::equation));
  EXPECT_NE(fingerprint("x<3", Kind::equation), fingerprint("x\\le3", Kind::equation));
}

TEST(Formulas, CatchesASlipInEachStyle) {
  // Each is completed by its right result, and then by a wrong one.
  const std::array<const char*, 4> cases[] = {
      {"6 girls + 12 boys = ", "18", "19", " kids"},
      {"She has 18 kids, and $12 x 3 = $", "36", "37", " is left."},
      {"So <<4*6=", "24", "28", ">>"},
      {"20% of 50 = ", "10", "15", ""},
      {"$100 (Carmen) + $25 = $", "125", "135", "."},
      {"12 divided by 3 equals ", "4", "6", ""},
      {"9 × 7 is ", "63", "61", "."},
      {"So 9 times 7 gives us ", "63", "61", " pens, and we go on."},
      {R"(Then $9 \times 7$ equals $)", "63", "61", "$."},
      {"The total is 9 * 7, which comes to ", "63", "61", ""},
      {"2 - 9 is equal to ", "-7", "-6", ""},
      {"6 girls + 12 boys make ", "18", "19", " kids"},
      {"The value of $x = 9 * 7$ is ", "63", "61", ""},
      {"9 × 7 is 60 + ", "3", "1", "."},
      {"9 × 7 → ", "63", "61", ""},
      {R"(\[ 2^3 + 1 \Rightarrow \boxed{)", "9", "7", R"(} \])"},
      {"9 × 7 ≈ ", "63", "61", ""},
      {"123 × 45 ≈ ", "5540", "5545", ""},
      {"100 / 7 is about ", "14.3", "14.7", "."},
      {"3² × √4 − 1 = ", "17", "11", ""},
      {R"(\[ \frac{12 \text{ miles}}{3 \text{ hours}} = )", "4", "5", R"( \text{ mph} \])"},
      {"\\begin{align*} a &= 2+3 \\\\\n &= ", "5", "6", ""},
      {R"(\[ 2+3 \] \[ = )", "5", "6", R"( \])"},
      {R"($\binom{5}{2} + \gcd(4, 6) \sin 30^\circ = \boxed{)", "11", "12", "}$"},
      {R"($7^{2048} \equiv )", "1", "3", R"( \pmod{4}$)"},
      {R"($\sqrt{2} \approx )", "1.414", "1.732", "$"},
      {"$(1+i)^2 = ", "2", "3", "i$"},
      {"$y = (x+1)^2 = x^2 + ", "2", "3", "x + 1$"},
      {"$P = 4 + 0.5 + 3$. So $P = ", "7.5", "8.5", "$."},
      {"Total cost = 214 + 432.\nTotal cost = ", "646", "656", ""},
      {"$2x + 3 = 7$\n$2x = ", "4", "10", "$"},
  };
  for (const auto& [before, right, wrong, after] : cases) {
    EXPECT_EQ(verdicts(std::string(before) + right + after), "+") << before;
    EXPECT_EQ(verdicts(std::string(before) + wrong + after), "-") << before;
  }
}

TEST(Formulas, FindsNoFaultWhereASoundReadingExists) {
  for (const char* text : {"17 / 5 = 3 remainder 2",
                           "10/3 = 3.33",
                           "0.25 * 100 = 25%",
                           "30 minutes + 90 minutes = 2 hours",
                           "3 + 4 = 7 * 2 = 14",
                           "1 + 2 + ... + 10 = 55",
                           "Tom's age - 5 + 1 = 12",
                           "Day 2 = 5 + 3",
                           "3 pens = $6",
                           "twice 3 + 1 = 7",
                           "$\\sin 30 = 1/2$",
                           "$\\sum_{i=1}^{3} 2 + 1 = 7$",
                           "So $3 + 3 < 5$ fails.",
                           "$2i + 1 = 5$",
                           "$x = 4 + \\sqrt3$ and $x = 7$",
                           "$x - 3 = 0$ or $x - 7 = 0$",
                           "$6x = 12$, $3x = 9$",
                           "$x - 8 = 12$ or $x - 8 = -12$. So $x = 20$",
                           "4*7*15 = 4*7 = 28",
                           "$2x + 1 = x + 4$",
                           "9 × 7 ≈ 60",
                           "9 × 7 is 3 more than 60",
                           "2^{10} is 4 digits long",
                           "The last digit of 7^4 is 1.",
                           "The sum of 2^2 and 3^2 is 13.",
                           "Multiplying by 2 + 1 gives 12.",
                           "Its value at $x = 2 + 3$ is 7.",
                           "The $6^1$ place is 4.",
                           "So 1/3 is 20 pens.",
                           "96^3 is 96*96 = 9216 so far",
                           "The least $k$ with $7^k \\equiv 1 \\pmod{11}$ is 10.",
                           "17 / 5 is 3 with 2 left",
                           "3 × 4 → 12 + 1 → 13",
                           "$2 + 3 \\to 6 = x + 1$",
                           "80 + 10% = 88"}) {
    EXPECT_EQ(verdicts(text).find('-'), std::string::npos) << text;
  }
}

TEST(Formulas, MarksIdleChecks) {
  for (const char* text : {"5 = 5", "2 + 3 = 2+3"})
    EXPECT_TRUE(read_formulas(text).checks.at(0).idle) << text;
  EXPECT_FALSE(read_formulas("2/4 = 1/2").checks.at(0).idle);
}

TEST(Formulas, GivesSpansInBytes) {
  const std::string_view text = "É: $3 × 4 = 12$ and $2 + + )$";
  const Formulas formulas = read_formulas(text);
  EXPECT_EQ((Span{formulas.checks.at(0).start, formulas.checks.at(0).end}.of(text)), "3 × 4 = 12");
  EXPECT_EQ(formulas.unread.at(0).of(text), "2 + +");
}

TEST(Formulas, DoesNotReadWhatWouldTakeUnboundedWork) {
  for (const std::string& side : {std::string("7^{7^{7^{7^7}}}"), std::string("(10^9)!"),
                                  std::string(90, '(') + "1" + std::string(90, ')')}) {
    const Formulas formulas = read_formulas("\\(" + side + " = 2\\)");
    EXPECT_THAT(formulas.checks, IsEmpty()) << side;
    EXPECT_EQ(formulas.unread.size(), 1U) << side;
  }
}

}  // namespace
}  // namespace libreward
