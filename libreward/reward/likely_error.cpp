#include "reward/likely_error.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "reward/term_tools.h"

namespace libreward {
namespace {

// Each passage's first step, and then the number of steps.
using Starts = std::vector<std::size_t>;

Starts passage_starts(std::string_view text, std::span<const Step> steps) {
  Starts starts;
  for (const bool by_paragraph : {true, false}) {
    starts = {0};
    for (std::size_t i = 1; i < steps.size(); ++i) {
      const std::string_view gap = text.substr(steps[i - 1].end, steps[i].start - steps[i - 1].end);
      const auto has = [&](std::string_view part) { return gap.find(part) != std::string_view::npos; };
      if (by_paragraph ? has("\n\n") || has("\n\r\n") : has("\n")) starts.push_back(i);
    }
    if (starts.size() > 1) break;
  }
  starts.push_back(steps.size());
  return starts;
}

std::vector<CuedPassage> describe(const Starts& starts, std::span<const Step> steps,
                                  std::span<const StepClaims> claims) {
  const auto scaled = [](double rarity) { return std::log1p(rarity / 4); };
  const auto flag = [](bool raised) { return raised ? 1.0 : 0.0; };
  double matched_later = 0;
  for (const StepClaims& step : claims) matched_later += step.matched;
  double unmatched_earlier = 0;
  double doubtful_earlier = 0;
  bool fails_earlier = false;
  std::vector<CuedPassage> passages;
  for (std::size_t index = 0; index + 1 < starts.size(); ++index) {
    StepClaims own;
    double tokens = 2;
    for (std::size_t i = starts[index]; i < starts[index + 1]; ++i) {
      own.matched += claims[i].matched;
      own.verified += claims[i].verified;
      own.unchecked += claims[i].unchecked;
      own.fails |= claims[i].fails;
      tokens += tokens_of(steps[i]);
    }
    matched_later = std::max(matched_later - own.matched, 0.0);
    const double unmatched = own.verified + own.unchecked;
    const double position = (static_cast<double>(index) + 0.5) / static_cast<double>(starts.size() - 1);
    passages.push_back({{steps[starts[index]].start, steps[starts[index + 1] - 1].end},
                        {std::log(tokens), flag(index == 0), position * position, flag(own.fails),
                         flag(fails_earlier), flag(unmatched > 0), unmatched / (unmatched + own.matched + 2),
                         scaled(own.verified), scaled(unmatched_earlier), std::log1p(doubtful_earlier),
                         scaled(own.matched), scaled(matched_later)}});
    unmatched_earlier += unmatched;
    doubtful_earlier += flag(unmatched > 0);
    fails_earlier |= own.fails;
  }
  return passages;
}

std::size_t most_likely(std::span<const CuedPassage> passages, const ErrorCues& weights) {
  const auto score = [&](const CuedPassage& passage) {
    return std::inner_product(weights.begin(), weights.end(), passage.cues.begin(), 0.0);
  };
  return std::ranges::max_element(passages, {}, score) - passages.begin();
}

}  // namespace

std::vector<CuedPassage> passages_of(const ParsedText& trace, const Derivation& derivation) {
  if (trace.steps.empty()) return {};
  return describe(passage_starts(trace.source, trace.steps), trace.steps, derivation.steps);
}

std::size_t likely_error_step(const ParsedText& trace, const Derivation& derivation,
                              const ErrorCues& weights) {
  const Starts starts = passage_starts(trace.source, trace.steps);
  const std::size_t passage = most_likely(describe(starts, trace.steps, derivation.steps), weights);
  const std::size_t first = starts[passage];
  const std::size_t count = starts[passage + 1] - first;
  // Within the passage a false equality is no guess.
  for (std::size_t step = first; step < first + count; ++step) {
    if (derivation.steps[step].fails) return step;
  }
  Starts each_step(trace.steps.size() + 1);
  std::iota(each_step.begin(), each_step.end(), 0);
  const std::vector<CuedPassage> steps = describe(each_step, trace.steps, derivation.steps);
  return first + most_likely(std::span(steps).subspan(first, count), weights);
}

}  // namespace libreward
