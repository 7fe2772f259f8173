// How little the trace claims that neither a reference nor a check bears out.

#include <cmath>

#include "reward/term_tools.h"

namespace libreward::terms {

Measure support(const TermInput& input, const NamedNumbers& parameters) {
  const double prior = parameters.at("prior_rarity");
  const double few_matches = parameters.at("few_matches");
  const double typical = parameters.at("typical");
  const double verified_cost = std::min(parameters.at("verified_cost"), 1.0);
  return against_references(input, [&](const Reference& reference) {
    LogValues values(input.trace.steps.size() + 1);
    std::vector<double> matches(values.size());
    for (const DerivedClaim& claim : input.derivation.claims) {
      if (!claim.refuted && reference.text.claims.states(claim.fingerprint)) {
        matches[claim.step + 1] += claim.rarity;
        const double unearned = claim.rarity * input.derivation.unearned.share_of(claim.fingerprint);
        matches.back() -= unearned;
        values.back() += unearned;
        continue;
      }
      values[claim.step + 1] += claim.rarity;
      if (claim.verified_at) values[*claim.verified_at + 1] -= claim.rarity * (1 - verified_cost);
    }
    const double say = say_of(reference, input);
    double unsupported = 0;
    double matched = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      unsupported += values[i];
      matched += matches[i];
      // Claiming little is a merit only beside claims that match, or silence would be the best of all.
      values[i] =
          say * std::log((prior + typical * matched / (matched + few_matches)) / (prior + unsupported));
    }
    return values;
  });
}

}  // namespace libreward::terms
