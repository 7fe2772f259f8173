#include "calibration/masking.h"

#include <cmath>

#include "reward/numerals.h"
#include "text/answers.h"
#include "text/squeezed.h"

namespace libreward {
namespace {

// `take` removes a text's front up to the end of the next secret, and gives that secret.
std::string hiding(std::string_view text, const auto& take) {
  std::string hidden;
  for (std::string_view rest = text; const std::optional<std::string_view> secret = take(rest); text = rest) {
    hidden.append(text.begin(), secret->begin()) += '?';
  }
  return hidden.append(text);
}

std::optional<std::string_view> take_through(std::string_view& rest, std::optional<std::string_view> part) {
  if (part) rest.remove_prefix(static_cast<std::size_t>(part->data() - rest.data()) + part->size());
  return part;
}

std::string without_answer(std::string_view text, std::string_view answer) {
  if (is_blank(answer)) return std::string(text);
  const std::optional<double> value = numeric_value(answer);
  std::string by_value = hiding(text, [&](std::string_view& rest) -> std::optional<std::string_view> {
    while (const std::optional<Numeral> numeral = value ? take_numeral(rest) : std::nullopt) {
      if (numeral->value == std::abs(*value)) return numeral->spelling;
    }
    return std::nullopt;
  });
  // A plain number or a single letter would also match inside others.
  if (answer.size() == 1 || answer.find_first_not_of("0123456789.") == std::string_view::npos)
    return by_value;
  return hiding(by_value, [&](std::string_view& rest) {
    const std::size_t at = rest.find(answer);
    return take_through(
        rest, at == std::string_view::npos ? std::nullopt : std::optional(rest.substr(at, answer.size())));
  });
}

}  // namespace

Rollout masked(const LabelledRollout& labelled) {
  Rollout rollout = labelled.rollout;
  const auto mask = [&](std::string& text) {
    text = hiding(text, [](std::string_view& rest) { return take_through(rest, first_box(rest)); });
    for (const std::string& answer : *labelled.answers_in_play) text = without_answer(text, answer);
  };
  mask(rollout.trace);
  for (std::string& solution : rollout.solutions) mask(solution);
  return rollout;
}

}  // namespace libreward
