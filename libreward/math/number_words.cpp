#include "math/number_words.h"

#include <algorithm>
#include <ranges>

#include "math/characters.h"
#include "math/wording.h"

namespace libreward::math {
namespace {

// Of "half" to "tenths", and else 0.
int denominator_of(std::string_view word) {
  constexpr std::string_view parts[] = {"half",    "third",  "fourth", "fifth", "sixth",
                                        "seventh", "eighth", "ninth",  "tenth"};
  if (word.ends_with('s')) word.remove_suffix(1);
  const auto* const found = std::ranges::find(parts, word);
  return found == std::end(parts) ? 0 : static_cast<int>(found - parts) + 2;
}

// A number below a thousand or a fraction, word by word.
struct Spelled {
  int value = -1;
  int denominator = 0;

  bool add(std::string_view word) {
    if (denominator > 0) return false;
    const int next = value_of_number_word(word);
    if (value < 0) return (value = next) >= 0;
    if (word == "hundred" && value < 10) return (value *= 100) > 0;
    const bool fits = (value > 0 && value % 100 == 0) || (value % 100 >= 20 && value % 10 == 0 && next < 10);
    if (next > 0 && fits) return (value += next) > 0;
    // "Twenty-fifth" is a rank.
    if (value < 10) denominator = denominator_of(word);
    return denominator > 0;
  }
};

}  // namespace

void read_in_words(Tokens& tokens, std::string_view text) {
  std::vector<Token>& list = tokens.list;
  const auto says = [&](std::size_t at, std::string_view word) {
    return at < list.size() && caseless_name_of(list[at].in(text)) == name_of(word);
  };
  const std::size_t first = list.size() > 1 && (says(0, "minus") || says(0, "negative")) ? 1 : 0;
  if (first == 1)
    list[0] = {.kind = Kind::sign, .sense = Sense::minus, .start = list[0].start, .end = list[0].end};
  Spelled number;
  std::size_t end = first;
  for (; end < list.size(); ++end) {
    if (number.value >= 100 && number.value % 100 == 0 && says(end, "and")) continue;
    Spelled longer = number;
    const auto add = [&](const auto& word) { return longer.add({word.begin(), word.end()}); };
    if (list[end].start == list[end].end ||
        !std::ranges::all_of(std::views::split(list[end].in(text), '-'), add))
      break;
    number = longer;
  }
  if (end > first) {
    list[first] = {.kind = number.denominator > 0 ? Kind::fraction : Kind::number,
                   .start = list[first].start,
                   .end = list[end - 1].end,
                   .name = tokens.literals.size()};
    tokens.literals.push_back({Rational(number.value) / Rational(std::max(number.denominator, 1))});
    list.erase(list.begin() + static_cast<std::ptrdiff_t>(first) + 1,
               list.begin() + static_cast<std::ptrdiff_t>(end));
  }
  if (list.size() == 3 && list[0].is_literal() && says(1, "to") && list[2].is_literal()) {
    list[1].kind = Kind::infix;
    list[1].sense = Sense::ratio;
  }
  if (list.size() == 4 && says(1, "out") && says(2, "of")) {
    list[1].kind = Kind::divide;
    list[1].sense = Sense::divide;
    list.erase(list.begin() + 2);
  }
}

}  // namespace libreward::math
