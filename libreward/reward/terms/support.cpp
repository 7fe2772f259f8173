// How little the trace claims that neither a reference nor a check bears out.

#include <cmath>

#include "reward/term_tools.h"

namespace libreward::terms {

Measure support(const TermInput& input, const NamedNumbers& parameters) {
  const double prior = parameters.at("prior_rarity");
  const double typical = parameters.at("typical");
  const double verified_cost = std::min(parameters.at("verified_cost"), 1.0);
  return against_references(input, [&](const Reference& reference) {
    LogValues values(input.trace.steps.size() + 1);
    for (const DerivedClaim& claim : input.derivation.claims) {
      if (!claim.refuted && reference.text.claims.states(claim.fingerprint)) continue;
      values[claim.step + 1] += claim.rarity;
      if (claim.verified_at) values[*claim.verified_at + 1] -= claim.rarity * (1 - verified_cost);
    }
    const double say = say_of(reference, input);
    for (double unsupported = 0; double& value : values) {
      unsupported += value;
      value = say * std::log((prior + typical) / (prior + unsupported));
    }
    return values;
  });
}

}  // namespace libreward::terms
