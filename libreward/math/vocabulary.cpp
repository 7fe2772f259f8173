#include "math/vocabulary.h"

#include <ranges>
#include <span>
#include <unordered_map>

#include "math/characters.h"

namespace libreward::math {
namespace {

struct Entry {
  std::string_view spellings;  // Separated by spaces.
  Kind kind;
  Sense sense = Sense::none;
  std::uint64_t power_of_ten = 0;
};

constexpr Entry symbols[] = {
    {R"(+ ＋)", Kind::sign, Sense::plus},
    {R"(- − – ‐ ‑ ‒ － ﹣)", Kind::sign, Sense::minus},
    {R"(\pm ± +/-)", Kind::sign, Sense::plus_minus},
    {R"(\mp ∓)", Kind::sign, Sense::minus_plus},
    {R"(* \* \times \cdot \ast \cdotp × · ⋅ ∙ ∗ ✕ ＊)", Kind::times},
    {R"(/ \div ÷ ⁄ ∕ ／)", Kind::divide, Sense::divide},
    {R"(^)", Kind::caret},
    {R"(!)", Kind::postfix, Sense::factorial},
    {R"(% \% ％)", Kind::postfix, Sense::percent},
    {R"(° º ∘ \degree \textdegree ^\circ ^{\circ} ^{\degree} ^{°} ^°)", Kind::postfix, Sense::degree},
    {R"(万)", Kind::postfix, Sense::scale, 4},
    {R"(亿)", Kind::postfix, Sense::scale, 8},
    {R"(: ∶ \colon)", Kind::infix, Sense::ratio},
    {R"(\mod \bmod \pmod)", Kind::infix, Sense::modulo},
    {R"(\cup ∪)", Kind::infix, Sense::set_union},
    {R"(\choose)", Kind::infix, Sense::binomial},
    {R"(\over)", Kind::infix, Sense::divide},
    {R"(= == ＝)", Kind::relation, Sense::equal},
    {R"(\approx \simeq \doteq \approxeq ≈ ≃ ≒)", Kind::relation, Sense::approximately},
    {R"(\equiv ≡)", Kind::relation, Sense::congruent},
    {R"(\ne \neq \not= != =/= ≠)", Kind::relation, Sense::unequal},
    {R"(< \lt ＜)", Kind::relation, Sense::less},
    {R"(<= \le \leq \leqslant \leqq ≤ ⩽ ≦)", Kind::relation, Sense::at_most},
    {R"(> \gt ＞)", Kind::relation, Sense::greater},
    {R"(>= \ge \geq \geqslant \geqq ≥ ⩾ ≧)", Kind::relation, Sense::at_least},
    {R"(\in ∈)", Kind::relation, Sense::element},
    {R"(( （)", Kind::open, Sense::round},
    {R"() ）)", Kind::close, Sense::round},
    {R"([ \lbrack ［)", Kind::open, Sense::square},
    {R"(] \rbrack ］)", Kind::close, Sense::square},
    {R"({)", Kind::open, Sense::group},
    {R"(})", Kind::close, Sense::group},
    {R"(\{ \lbrace)", Kind::open, Sense::set},
    {R"(\} \rbrace)", Kind::close, Sense::set},
    {R"(\langle ⟨)", Kind::open, Sense::angle},
    {R"(\rangle ⟩)", Kind::close, Sense::angle},
    {R"(\lfloor ⌊)", Kind::open, Sense::floor},
    {R"(\rfloor ⌋)", Kind::close, Sense::floor},
    {R"(\lceil ⌈)", Kind::open, Sense::ceiling},
    {R"(\rceil ⌉)", Kind::close, Sense::ceiling},
    {R"(\lvert)", Kind::open, Sense::absolute},
    {R"(\rvert)", Kind::close, Sense::absolute},
    {R"(| \vert)", Kind::open, Sense::bar},
    {R"(, ; ， 、 ；)", Kind::comma},
    {R"(\pi π)", Kind::constant, Sense::pi},
    {R"(\infty ∞)", Kind::constant, Sense::infinity},
    {R"(\mathbb{R} ℝ)", Kind::constant, Sense::reals},
    {R"(\emptyset \varnothing ∅)", Kind::constant, Sense::empty_set},
    {R"(\frac \dfrac \tfrac \cfrac \nicefrac \sfrac)", Kind::two_operands, Sense::divide},
    {R"(\binom \dbinom \tbinom)", Kind::two_operands, Sense::binomial},
    {R"(\sqrt \surd √)", Kind::prefix, Sense::square_root},
    {R"(\cbrt ∛)", Kind::prefix, Sense::cube_root},
    {R"(\overline \bar)", Kind::prefix, Sense::opaque},
    {R"(\vec \overrightarrow)", Kind::prefix, Sense::opaque},
    {R"(\hat \widehat)", Kind::prefix, Sense::opaque},
    {R"(\angle \measuredangle ∠)", Kind::prefix, Sense::opaque},
    {R"(\triangle △)", Kind::prefix, Sense::opaque},
    {R"(\sin)", Kind::function, Sense::sin},
    {R"(\cos)", Kind::function, Sense::cos},
    {R"(\tan)", Kind::function, Sense::tan},
    {R"(\cot)", Kind::function, Sense::cot},
    {R"(\sec)", Kind::function, Sense::sec},
    {R"(\csc)", Kind::function, Sense::csc},
    {R"(\arcsin \asin)", Kind::function, Sense::arcsin},
    {R"(\arccos \acos)", Kind::function, Sense::arccos},
    {R"(\arctan \atan)", Kind::function, Sense::arctan},
    {R"(\sinh)", Kind::function, Sense::sinh},
    {R"(\cosh)", Kind::function, Sense::cosh},
    {R"(\tanh)", Kind::function, Sense::tanh},
    {R"(\exp)", Kind::function, Sense::exp},
    {R"(\ln)", Kind::function, Sense::ln},
    {R"(\log \lg)", Kind::function, Sense::log},
    {R"(\gcd \gcf \hcf)", Kind::function, Sense::gcd},
    {R"(\lcm)", Kind::function, Sense::lcm},
    {R"(\min)", Kind::function, Sense::min},
    {R"(\max)", Kind::function, Sense::max},
    {R"(\abs)", Kind::function, Sense::absolute},
    {R"(\floor)", Kind::function, Sense::floor},
    {R"(\ceil)", Kind::function, Sense::ceiling},
    {R"(\text \textbf \textit \textrm \textnormal \textsf \texttt \textup \mbox \hbox \mathrm \operatorname \emph)",
     Kind::text},
    {R"(\left \right \left. \right. \big \Big \bigg \Bigg \bigl \bigr \Bigl \Bigr \biggl \biggr \Biggl \Biggr )"
     R"(\displaystyle \textstyle \limits \boxed \fbox \framebox \mathbf \mathit \mathsf \boldsymbol \bm \bf \rm )"
     R"(\underline \large \Large \, \; \: \! \thinspace \enspace \space ~ ` )"
     "\u00A0 \u2002 \u2003 \u2009 \u200A \u200B \u202F \u3000 \uFEFF",
     Kind::blank},
    {R"(\quad \qquad \newline \hline \nonumber \notag)", Kind::pause},
    {R"(. ? " # << >> <=> --- \Leftrightarrow \Longleftrightarrow \iff \therefore \because \checkmark \item )"
     R"(⇔ ∴ ∵ — • 。 ： ？ ！ “ ” ✓ ✔ ✅)",
     Kind::stop},
    {R"(=> -> ==> --> \Rightarrow \implies \Longrightarrow \rightarrow \longrightarrow \to → ⇒ ⟹ ⟶)",
     Kind::stop, Sense::equal},
};

// One letter to an entry.
constexpr std::string_view greek[] = {
    R"(\alpha α)", R"(\beta β)",  R"(\gamma γ)", R"(\delta δ)",  R"(\epsilon \varepsilon ε ϵ)",
    R"(\zeta ζ)",  R"(\eta η)",   R"(\kappa κ)", R"(\lambda λ)", R"(\theta \vartheta θ)",
    R"(\mu μ µ)",  R"(\nu ν)",    R"(\xi ξ)",    R"(\rho ρ)",    R"(\phi \varphi φ ϕ)",
    R"(\sigma σ)", R"(\tau τ)",   R"(\chi χ)",   R"(\psi ψ)",    R"(\omega ω)",
    R"(\Gamma Γ)", R"(\Delta Δ)", R"(\Theta Θ)", R"(\Phi Φ)",    R"(\Lambda Λ)",
    R"(\Psi Ψ)",   R"(\Omega Ω)", R"(\ell ℓ)",   R"(\hbar ħ ℏ)"};

constexpr Entry words[] = {
    {"sin", Kind::function, Sense::sin},
    {"cos", Kind::function, Sense::cos},
    {"tan", Kind::function, Sense::tan},
    {"cot", Kind::function, Sense::cot},
    {"csc", Kind::function, Sense::csc},
    {"ln", Kind::function, Sense::ln},
    {"log", Kind::function, Sense::log},
    {"sqrt", Kind::prefix, Sense::square_root},
    {"pi", Kind::constant, Sense::pi},
    {"infinity inf", Kind::constant, Sense::infinity},
    {"mod modulo", Kind::infix, Sense::modulo},
    {"percent", Kind::postfix, Sense::percent},
    {"hundred", Kind::postfix, Sense::scale, 2},
    {"thousand", Kind::postfix, Sense::scale, 3},
    {"lakh lakhs", Kind::postfix, Sense::scale, 5},
    {"crore crores", Kind::postfix, Sense::scale, 7},
    {"million", Kind::postfix, Sense::scale, 6},
    {"billion", Kind::postfix, Sense::scale, 9},
    {"trillion", Kind::postfix, Sense::scale, 12},
    {"quadrillion", Kind::postfix, Sense::scale, 15},
    {"times multiplied", Kind::word, Sense::times},
    {"divided", Kind::word, Sense::divide},
    {"plus", Kind::word, Sense::plus},
    {"minus", Kind::word, Sense::minus},
    {"equals", Kind::word, Sense::equal},
    {"of", Kind::word, Sense::of},
    {"step case part method approach solution option", Kind::word, Sense::label},
    {"remainder rem twice thrice double triple half halves third thirds fourths fifths tenths hundredths "
     "thousandths hundreds thousands millions billions squared cubed factorial root power choose over than "
     "by "
     "negative base dozen dozens",
     Kind::word, Sense::alters},
    {"and or so then is are was were be but while since because thus hence therefore if when where which "
     "that "
     "we it as gives get has have with not no",
     Kind::word, Sense::joiner},
    // Short words that would otherwise be read as products of variables.
    {"the for per to in on at an he she his her its all one two six ten let new old now sum net out off up "
     "do "
     "my us st nd rd th sq cu men way pen egg box bag car cat dog boy kid toy row age",
     Kind::word},
};

// One dimension to a row, and one unit between commas.
// NOLINTBEGIN(bugprone-suspicious-missing-comma)
constexpr std::string_view units[] = {
    "$ \\$ dollar dollars usd,¢ cent cents penny pennies,€ euro euros,£,¥ yuan yen,quarter quarters,dime "
    "dimes,"
    "nickel nickels",
    "second seconds sec secs s,minute minutes min mins,hour hours hr hrs h,day days,week weeks,month months,"
    "year years yr yrs,ms",
    "mm millimeter millimeters millimetre millimetres,cm centimeter centimeters centimetre centimetres,"
    "m meter meters metre metres,km kilometer kilometers kilometre kilometres,inch inches,ft foot feet,"
    "yd yard yards,mi mile miles,nm",
    "mg milligram milligrams,g gram grams,kg kilogram kilograms,oz ounce ounces,lb lbs pound pounds,"
    "ton tons tonne tonnes",
    "ml milliliter milliliters millilitre millilitres,l liter liters litre litres,cup cups,pint pints,"
    "quart quarts,gal gallon gallons,tsp teaspoon teaspoons,tbsp tablespoon tablespoons",
    "deg degree degrees,rad radian radians",
    "mph,kph kmh",
};
// NOLINTEND(bugprone-suspicious-missing-comma)

using Table = std::unordered_map<std::uint64_t, Meaning>;

void for_each_part(std::string_view text, char separator, const auto& visit) {
  for (const auto part : std::views::split(text, separator))
    visit(std::string_view(part.begin(), part.end()));
}

void add(Table& table, std::string_view spellings, Meaning meaning) {
  if (meaning.name == 0) meaning.name = name_of(spellings);
  for_each_part(spellings, ' ',
                [&](std::string_view spelling) { table.emplace(name_of(spelling), meaning); });
}

Table table_of(std::span<const Entry> entries) {
  Table table;
  for (const auto& [spellings, kind, sense, power] : entries) add(table, spellings, {kind, sense, 0, power});
  // Currency signs are looked up as symbols, and all other units as words.
  unsigned first_measure = 0;
  for (const std::string_view dimension : units) {
    unsigned measure = first_measure += 16;
    for_each_part(dimension, ',', [&](std::string_view spellings) {
      add(table, spellings, {Kind::word, Sense::unit, static_cast<Measure>(measure++)});
    });
  }
  return table;
}

const Meaning* find(const Table& table, std::uint64_t name) {
  const auto found = table.find(name);
  return found == table.end() ? nullptr : &found->second;
}

}  // namespace

const Meaning* meaning_of_symbol(std::uint64_t name) {
  static const Table table = [] {
    Table all = table_of(symbols);
    for (const std::string_view letter : greek) add(all, letter, {Kind::variable});
    return all;
  }();
  return find(table, name);
}

const Meaning* meaning_of_word(std::uint64_t name) {
  static const Table table = [] {
    Table all = table_of(words);
    // A Greek letter may be spelled without its backslash.
    for (const std::string_view letter : greek)
      all.emplace(name_of(letter.substr(1, letter.find(' ') - 1)),
                  Meaning{.kind = Kind::variable, .name = name_of(letter)});
    return all;
  }();
  return find(table, name);
}

}  // namespace libreward::math
