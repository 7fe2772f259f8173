#include "math/answer.h"

#include <algorithm>

#include "math/afterthought.h"
#include "math/answer_tokens.h"
#include "math/characters.h"
#include "math/equivalence.h"
#include "math/intervals.h"
#include "math/lexer.h"
#include "math/statement.h"
#include "math/wording.h"

namespace libreward::math {
namespace {

using Run = std::span<const Token>;

constexpr std::size_t max_answer_bytes = 4096;
constexpr std::size_t max_ordered_letters = 26;

std::string normalised(const Tokens& tokens, std::string_view text) {
  const Run list = tokens.list;
  const auto only_wraps = [&](std::size_t open) {
    return open + 2 < list.size() && list[open].is(Kind::open) && list[open].is(Sense::group) &&
           list[open + 2].is(Kind::close) && list[open + 1].end - list[open + 1].start == 1 &&
           !(open > 0 && list[open - 1].is(Kind::two_operands));
  };
  const bool is_wording =
      std::ranges::any_of(list, [](const Token& token) { return token.is(Kind::word); }) ||
      (list.size() > 1 && std::ranges::all_of(text, is_letter)) ||
      (text.find(':') != text.npos && (text.ends_with("AM") || text.ends_with("PM")));
  std::string plain;
  for (std::size_t at = 0; at < list.size(); ++at) {
    const Token& token = list[at];
    const std::string_view written = token.in(text);
    if (token.is(Kind::pause) || written == "." || written == "\"" || only_wraps(at) ||
        (at >= 2 && only_wraps(at - 2)))
      continue;
    if (token.is_literal() && !plain.empty() && is_digit(plain.back())) plain += ' ';
    const bool is_subscripted = written.find('_') != written.npos;
    for (const char c : written) {
      if (!is_space(c) && !(is_subscripted && is_among(c, "{}"))) plain += is_wording ? lowered(c) : c;
    }
  }
  return plain;
}

bool is_choice(std::string_view letters) {
  return !letters.empty() && std::ranges::all_of(letters, [](char c) { return c >= 'A' && c <= 'H'; });
}

// "B", "(B)", "A, C" and "AC". Empty for anything else.
std::string choices_of(Run tokens, std::string_view text) {
  // (A, B) is a pair.
  if (std::ranges::count(text, '(') == 1 && text.find(',') > text.find('(') &&
      text.find(',') < text.find(')'))
    return {};
  std::string letters;
  for (const Token& token : tokens) {
    const std::string_view written = token.in(text);
    if (is_choice(written)) {
      letters += written;
    } else if (tokens.size() == 3 && written.size() == 1 && written[0] >= 'a' && written[0] <= 'h' &&
               tokens[0].is(Sense::round)) {
      letters += static_cast<char>(written[0] - 'a' + 'A');
    } else if (token.is(Kind::word) ? !has_role(written, Role::lists) && !has_role(written, Role::fills)
                                    : !token.is_gap() && !token.is(Kind::comma) && !token.is(Sense::round) &&
                                          !token.is(Sense::group)) {
      return {};
    }
  }
  std::ranges::sort(letters);
  return letters;
}

std::string letters_of(Run tokens, std::string_view text, bool are_choices) {
  std::string letters;
  for (const Token& token : tokens) {
    const std::string_view written = token.in(text);
    if (are_choices ? is_choice(written) : std::ranges::all_of(written, is_letter)) {
      std::ranges::transform(written, std::back_inserter(letters), lowered);
    } else if (!are_choices && !token.is_gap() && !token.is(Kind::comma) && !token.is(Sense::group)) {
      return {};
    }
  }
  return letters.size() >= 3 && letters.size() <= max_ordered_letters ? letters : "";
}

// Choices are listed in the alphabet's order, so any other order is meant. So is that of ABC or ABCD, which
// leaves no letter out.
bool is_ordering(const Answer& gold) {
  if (gold.letters.empty()) return false;
  if (!std::ranges::is_sorted(gold.letters)) return true;
  const bool is_some_choices = !gold.choices.empty() && gold.choices.back() <= 'E' &&
                               static_cast<std::size_t>(gold.choices.back() - 'A') >= gold.choices.size();
  return !is_some_choices && gold.text.find(',') == gold.text.npos;
}

std::string vertices_of(Run tokens, std::string_view text) {
  std::string vertices;
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    const std::string_view sign = tokens[at - 1].in(text), name = tokens[at].in(text);
    if ((sign == "\\angle" || sign == "∠") && name.size() == 3) vertices += name[1];
  }
  std::ranges::sort(vertices);
  return vertices;
}

// The tokens of the label in "(B) 12", "B) 12" or "B. 12".
std::size_t label_tokens(Run tokens, std::string_view text) {
  const std::size_t letter =
      !tokens.empty() && tokens[0].is(Kind::open) && tokens[0].is(Sense::round) ? 1 : 0;
  if (tokens.size() < letter + 3) return 0;
  const std::string_view label = tokens[letter].in(text);
  const std::string_view mark = tokens[letter + 1].in(text);
  const Token& next = tokens[letter + 2];
  const bool is_label = label.size() == 1 && is_choice(label) &&
                        (mark == ")" || mark == "." || mark == ":") && (next.spaced || mark != ":") &&
                        !next.is(Kind::comma) && (!next.is_operator() || next.is(Sense::minus));
  const auto is_other_label = [&](const Token& token) { return token.in_text && is_choice(token.in(text)); };
  return is_label && !mentions(text, Role::hedges) &&
                 std::ranges::none_of(tokens.subspan(letter + 2), is_other_label)
             ? letter + 2
             : 0;
}

std::optional<Form::Shape> shape_in_words(std::string_view plain) {
  if (plain == "allrealnumbers" || plain == "allreals") return Form::Shape::reals;
  if (plain == "nosolution" || plain == "nosolutions" || plain == "emptyset") return Form::Shape::set;
  return std::nullopt;
}

void add_reading(Answer& answer, Tokens tokens, std::string_view text, Reading reading) {
  if (!undress(tokens, text, reading)) return;
  std::optional<Form> form = form_of(tokens);
  if (!form) return;
  // "75, 75" names one value.
  const auto is_first = [&](const Form& member) { return equivalent(member, form->members[0]); };
  const bool repeats = form->is(Form::Shape::set) && !form->members.empty() &&
                       std::ranges::all_of(form->members, is_first) && !names_differ(*form);
  reading.form = std::move(repeats ? form->members[0] : *form);
  answer.readings.push_back(std::move(reading));
}

void add_readings(Answer& answer, Tokens tokens, std::string_view text, Reading reading) {
  if (!tokens.list.empty() && caseless_name_of(tokens.list[0].in(text)) == name_of("option"))
    tokens.list.erase(tokens.list.begin());
  const auto label = static_cast<std::ptrdiff_t>(label_tokens(tokens.list, text));
  if (label > 0) answer.choices = tokens.list[label - 2].in(text);
  tokens.list.erase(tokens.list.begin(), tokens.list.begin() + label);
  add_reading(answer, tokens, text, reading);
  reading.is_lenient = true;
  if (take_bare_unit(tokens, text, reading)) add_reading(answer, std::move(tokens), text, std::move(reading));
}

bool readings_agree(const Reading& given, const Reading& gold) {
  const auto clash = [](int one, int other) { return one != 0 && other != 0 && one != other; };
  return !gold.is_lenient && !(given.splits_commas && gold.splits_commas) &&
         !clash(given.measure, gold.measure) && !clash(given.base, gold.base) &&
         equivalent(given.form, gold.form);
}

// Digits after a decimal point may be spaced out, as in `3.141 59`.
std::size_t leading_numbers(Run tokens, std::string_view text) {
  std::size_t count = 0;
  for (const Token& token : tokens) {
    if (token.is(Kind::pause)) continue;
    if (!token.is(Kind::number) || token.in(text).find('.') != text.npos) break;
    ++count;
  }
  return count;
}

Answer read_whole(std::string_view text) {
  Answer answer;
  const Tokens tokens = Lexer::read_answer(text, Separators::spaces);
  answer.text = normalised(tokens, text);
  answer.choices = choices_of(tokens.list, text);
  answer.letters = letters_of(tokens.list, text, !answer.choices.empty());
  answer.vertices = vertices_of(tokens.list, text);
  answer.loose_numbers = leading_numbers(tokens.list, text);
  if (const std::optional<Form::Shape> shape = shape_in_words(answer.text))
    answer.readings.push_back({.form = {.shape = *shape}});
  // In (2,100) the comma parts two coordinates.
  const bool has_comma = std::ranges::any_of(tokens.literals, &Literal::has_comma);
  const bool is_pair = has_comma && std::ranges::count(tokens.list, Kind::comma, &Token::kind) == 0 &&
                       tokens.list[0].is(Kind::open) && tokens.list.back().is(Kind::close) &&
                       !tokens.list[0].is(Sense::group);
  if (!is_pair) add_readings(answer, tokens, text, {});
  if (has_comma)
    add_readings(answer, Lexer::read_answer(text, Separators::latex), text, {.splits_commas = !is_pair});
  if (const auto formula = answer.readings.empty() ? stated_formula(text, false) : std::nullopt)
    add_readings(answer, Lexer::read_answer(*formula, Separators::spaces), *formula, {.is_lenient = true});
  return answer;
}

// Words that say something of a number, and neither change it nor add another.
bool only_describes(std::string_view remark) {
  const std::vector<Token> tokens = Lexer::read_sentence(remark).list;
  const auto describes = [&](const Token& token) {
    const std::string_view word = token.in(remark);
    return token.is(Kind::word) && !has_role(word, Role::lists) && !has_role(word, Role::fills) &&
           word != "also";
  };
  return std::ranges::any_of(tokens, describes) &&
         std::ranges::count(tokens, Sense::alters, &Token::sense) == 0;
}

// As in "12 (B)", "B (12)", "75 (3 × 25)" and "75 (3 boxes of 25)", none of which is a product.
void read_around_remark(Answer& answer, const Remarked& parts) {
  const std::vector<Token> before = Lexer::read_answer(parts.head, Separators::spaces).list;
  if (before.empty() || before.back().is_operator() || parts.head == parts.remark) return;
  Answer head = read_whole(parts.head), remark = read_whole(parts.remark);
  if (head.choices.size() == 1 && parts.head.size() <= 3) std::swap(head, remark);
  if (head.readings.empty()) return;
  const Form& form = head.readings[0].form;
  const bool is_number = (form.is(Form::Shape::chain) ? form.members.back() : form).is_constant();
  const bool restates = is_number && (answers_agree(remark, head) || is_rounding(parts.remark, parts.head));
  if (is_number && remark.choices.size() == 1) {
    answer.choices = remark.choices;
  } else if (!restates && !(answer.readings.empty() && only_describes(parts.remark))) {
    return;
  }
  answer.readings = std::move(head.readings);
}

}  // namespace

std::size_t Answer::candidates() const {
  if (loose_numbers > 1) return loose_numbers;
  if (readings.empty()) return 1;
  const Form& form = readings[0].form;
  const bool lists = form.is(Form::Shape::set) && !describes_region(form) && !names_differ(form);
  return lists ? std::max<std::size_t>(form.members.size(), 1) : 1;
}

Answer read_answer(std::string_view text) {
  Answer answer;
  if (text.size() > max_answer_bytes) {
    std::ranges::remove_copy_if(text, std::back_inserter(answer.text), is_space);
    return answer;
  }
  answer = read_whole(text);
  if (const std::optional<Remarked> parts = split_remark(text)) read_around_remark(answer, *parts);
  return answer;
}

bool answers_agree(const Answer& given, const Answer& gold) {
  if (given.text == gold.text) return !gold.text.empty();
  if (is_ordering(gold) && std::ranges::is_permutation(given.letters, gold.letters))
    return given.letters == gold.letters;
  if (!given.vertices.empty() && !gold.vertices.empty() && given.vertices != gold.vertices) return false;
  if (gold.text == "yes" || gold.text == "no")
    return given.text.starts_with(gold.text + ",it") || given.text.starts_with(gold.text + ",the");
  const std::string_view direction = ending_in(given.text, Role::directs),
                         gold_direction = ending_in(gold.text, Role::directs);
  if (!direction.empty() && !gold_direction.empty() && direction != gold_direction) return false;
  if (!given.choices.empty() && !gold.choices.empty()) return given.choices == gold.choices;
  return std::ranges::any_of(given.readings, [&](const Reading& one) {
    return std::ranges::any_of(gold.readings,
                               [&](const Reading& other) { return readings_agree(one, other); });
  });
}

}  // namespace libreward::math
