#include "reward/term_tools.h"

#include <algorithm>
#include <cmath>

namespace libreward {

Measure against_references(const TermInput& input,
                           const std::function<LogValues(const Reference&)>& compare) {
  const std::span<const Reference> references = input.geometry.references;
  if (references.empty()) return {};
  const auto siblings = static_cast<double>(std::ranges::count(references, true, &Reference::is_sibling));
  LogValues best;
  LogValues mean;
  for (const Reference& reference : references) {
    const LogValues values = compare(reference);
    LogValues& into = reference.is_sibling ? mean : best;
    into.resize(values.size(), reference.is_sibling ? 0 : -HUGE_VAL);
    for (std::size_t i = 0; i < values.size(); ++i) {
      into[i] = reference.is_sibling ? into[i] + values[i] / siblings : std::max(into[i], values[i]);
    }
  }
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
    if ((rarity += mention.rarity) >= ample_rarity || counted.size() == 16) return 1;
  }
  return rarity / ample_rarity;
}

double tokens_of(const Step& step) { return std::max(static_cast<double>(step.tokens.size()) - 2, 1.0); }

}  // namespace libreward
