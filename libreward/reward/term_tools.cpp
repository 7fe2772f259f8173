#include "reward/term_tools.h"

#include <algorithm>
#include <cmath>

namespace libreward {

namespace {

// For each prefix, how much a sibling has to say: the share of the trace that is no copy of it. Otherwise
// near copies would vouch for each other, and a policy would be paid for writing the same every time.
std::vector<double> independence_of(const Reference& sibling, const TermInput& input) {
  constexpr double of_a_copy = 0.02;
  std::vector<double> weights = {1};
  double tokens = 0;
  double own = 0;
  for (std::size_t step = 0; step < input.trace.steps.size(); ++step) {
    if (input.trace.is_first(step)) {
      const double size = tokens_of(input.trace.steps[step]);
      tokens += size;
      own +=
          size * (1 - input.settings.thresholds.repeat(sibling.from_trace.best(input.trace.point_of[step])));
    }
    weights.push_back(of_a_copy + own / tokens);
  }
  return weights;
}

}  // namespace

Measure against_references(const TermInput& input,
                           const std::function<LogValues(const Reference&)>& compare) {
  if (input.geometry.references.empty()) return {};
  LogValues best;
  LogValues mean;
  std::vector<double> total;
  for (const Reference& reference : input.geometry.references) {
    const LogValues values = compare(reference);
    if (!reference.is_sibling) {
      best.resize(values.size(), -HUGE_VAL);
      std::ranges::transform(best, values, best.begin(), std::ranges::max);
      continue;
    }
    const std::vector<double> weights = independence_of(reference, input);
    mean.resize(values.size());
    total.resize(values.size());
    for (std::size_t i = 0; const double weight : std::span(weights).last(values.size())) {
      mean[i] += weight * values[i];
      total[i++] += weight;
    }
  }
  std::ranges::transform(mean, total, mean.begin(), std::divides());
  if (best.empty()) best = mean;
  if (mean.empty()) mean = best;
  for (std::size_t i = 0; i < best.size(); ++i) best[i] = std::exp((best[i] + mean[i]) / 2);
  return {best.back(), best.size() > 1 ? best : LogValues()};
}

double say_of(const Reference& reference, const TermInput& input) {
  constexpr double ample_rarity = 8;
  double rarity = 0;
  std::vector<std::uint64_t> counted;
  for (const Mention& mention : reference.text.claims.mentions) {
    if (input.problem.claims.states(mention.fingerprint) ||
        std::ranges::count(counted, mention.fingerprint) > 0)
      continue;
    counted.push_back(mention.fingerprint);
    rarity += mention.rarity;
    if (rarity >= ample_rarity) return 1;
  }
  return rarity / ample_rarity;
}

double tokens_of(const Step& step) { return std::max(static_cast<double>(step.tokens.size()) - 2, 1.0); }

}  // namespace libreward
