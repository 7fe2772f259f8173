#include "calibration/masking.h"

#include <cmath>
#include <set>

#include "math/boxes.h"
#include "math/formulas.h"
#include "math/judge.h"
#include "text/squeezed.h"

namespace libreward {
namespace {

// `secrets` are in order and do not overlap.
std::string hiding(std::string_view text, const std::vector<Span>& secrets) {
  std::string hidden;
  std::size_t copied = 0;
  for (const auto [start, end] : secrets) {
    hidden.append(Span{copied, start}.of(text)) += '?';
    copied = end;
  }
  return hidden.append(text.substr(copied));
}

std::vector<Span> box_contents(std::string_view text) {
  std::vector<Span> contents;
  for (const Box& box : find_boxes(text).closed) contents.push_back(box.content);
  return contents;
}

std::vector<Span> numerals_among(std::string_view text, const std::set<double>& magnitudes) {
  std::vector<Span> numerals;
  for (const Claim& claim : read_formulas(text).claims) {
    if (claim.kind == Claim::Kind::numeral && magnitudes.contains(std::abs(claim.value)))
      numerals.push_back({claim.start, claim.end});
  }
  return numerals;
}

std::vector<Span> mentions_of(std::string_view text, std::string_view answer) {
  std::vector<Span> mentions;
  // A plain number or a single letter would also match inside others.
  if (is_blank(answer) || answer.size() == 1 || answer.find_first_not_of("0123456789.") == answer.npos)
    return {};
  for (std::size_t at = 0; (at = text.find(answer, at)) != text.npos; at += answer.size())
    mentions.push_back({at, at + answer.size()});
  return mentions;
}

}  // namespace

Rollout masked(const LabelledRollout& labelled) {
  std::set<double> magnitudes;
  for (const std::string& answer : *labelled.answers_in_play) {
    if (const std::optional<double> value = answer_value(answer)) magnitudes.insert(std::abs(*value));
  }
  const auto mask = [&](std::string& text) {
    text = hiding(text, box_contents(text));
    text = hiding(text, numerals_among(text, magnitudes));
    for (const std::string& answer : *labelled.answers_in_play)
      text = hiding(text, mentions_of(text, answer));
  };
  Rollout rollout = labelled.rollout;
  mask(rollout.trace);
  for (std::string& solution : rollout.solutions) mask(solution);
  return rollout;
}

}  // namespace libreward
