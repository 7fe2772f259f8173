#include "reward/gold_text.h"

#include <gmock/gmock.h>

namespace libreward {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::string route(const std::string& method) {
  return "By " + method +
         ", each of the four corners adds the same amount to the total, and no other point adds any.\n"
         "So we count one corner, which gives 20, and multiply by four.\n";
}

TEST(GoldText, DropsFiguresAndHtml) {
  EXPECT_THAT(published_solutions("See <b>below</b>.[asy]\ndraw((0,0)--(1,1));\n[/asy]Then<br/>x &lt; 3."),
              ElementsAre("See below.\nThen\nx < 3.\n"));
  EXPECT_THAT(published_solutions("[asy]draw(unitcircle);"), IsEmpty());
}

TEST(GoldText, KeepsMathsThatLooksLikeMarkup) {
  for (const std::string text :
       {"If $a<b$ and $c>d$, stop.\n", "So $x<a y>b$.\n", "- first case\n- second case\n",
        "It is $\\boxed{5}$ for a $10$-sided die.\n", "Thus $\\boxed{x} = a - b$.\n"}) {
    EXPECT_THAT(published_solutions(text), ElementsAre(text));
  }
}

TEST(GoldText, DropsSignatures) {
  for (const std::string signature : {"~name_7", "-Some Name", "\n- name", "\n~name, edited by other",
                                      "～<a class=\"external text\" href=\"#\">name</a>"}) {
    EXPECT_THAT(published_solutions("It is $\\boxed{5}$." + signature), ElementsAre("It is $\\boxed{5}$.\n"))
        << signature;
  }
}

TEST(GoldText, PartsSolutionsThatRunTogether) {
  const std::string first = route("symmetry") + "It is $\\boxed{080}$.\n";
  const std::string second = route("casework") + "We get $\\framebox{80}$.\n";
  EXPECT_THAT(published_solutions(first + "-name\r\n" + second), ElementsAre(first, second));
}

TEST(GoldText, KeepsPartsAndRemarksWithTheirSolution) {
  for (const std::string& text :
       {route("symmetry") + "One side is $\\boxed{20}$.\n" + route("addition") + "$\\boxed{80}$\n",
        route("symmetry") + "$\\boxed{80}$\nA sketch also gives $\\boxed{80}$.\n",
        "It is $\\boxed{80}$.\n" + route("symmetry")}) {
    EXPECT_THAT(published_solutions(text), ElementsAre(text));
  }
}

}  // namespace
}  // namespace libreward
