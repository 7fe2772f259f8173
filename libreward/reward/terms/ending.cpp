// Whether the trace's latest claims are a reference's, or at least worked out rightly: is it still on track?

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "reward/term_tools.h"

namespace libreward::terms {
namespace {

// By then the default decay has fallen below a thousandth.
constexpr std::size_t max_latest = 16;

struct Latest {
  std::uint64_t fingerprint;
  double rarity;
  double credit;
};

void bring_forward(const Latest& claim, std::vector<Latest>& latest) {
  std::erase_if(latest, [&](const Latest& other) { return other.fingerprint == claim.fingerprint; });
  if (latest.size() == max_latest) latest.pop_back();
  latest.insert(latest.begin(), claim);
}

}  // namespace

Measure ending(const TermInput& input, const NamedNumbers& parameters) {
  const double decay = parameters.at("decay");
  const double floor = parameters.at("floor");
  const double prior = parameters.at("prior_rarity");
  const double typical = parameters.at("typical");
  const double verified_credit = parameters.at("verified_credit");
  const auto log_value = [&](std::span<const Latest> latest) {
    double credit = prior * typical / 2;
    double total = prior;
    for (double lateness = 1; const Latest& claim : latest) {
      credit += lateness * claim.rarity * claim.credit;
      total += lateness * claim.rarity;
      lateness *= decay;
    }
    return std::log((floor + credit / total) / (floor + typical));
  };
  const auto follow = [&](const Reference& reference, bool with_hindsight) {
    const double say = say_of(reference, input);
    std::vector<Latest> latest;
    std::unordered_map<std::uint64_t, double> credits;
    LogValues values = {say * log_value(latest)};
    auto mention = input.trace.claims.mentions.begin();
    for (std::size_t step = 0; step < input.trace.steps.size(); ++step) {
      bool changed = false;
      for (; mention != input.trace.claims.mentions.end() && mention->step == step; ++mention) {
        if (input.problem.claims.states(mention->fingerprint) ||
            (input.derivation.steps[step].idle && with_hindsight))
          continue;
        const double trusted = input.relevance[step].trusted;
        double credit = 0;
        if (!mention->refuted) {
          const double unearned =
              with_hindsight ? input.derivation.unearned.share_of(mention->fingerprint) : 0;
          const double match =
              reference.text.claims.states(mention->fingerprint) ? trusted * (1 - unearned) : 0;
          // Saying a match again earns no more than saying it first did.
          double& earned = credits.try_emplace(mention->fingerprint, match).first->second;
          credit = earned = std::max(earned, mention->verified ? verified_credit * trusted : 0);
        }
        bring_forward({mention->fingerprint, mention->rarity, credit}, latest);
        changed = true;
      }
      values.push_back(changed ? say * log_value(latest) : values.back());
    }
    return values;
  };
  return against_references(input, [&](const Reference& reference) {
    // Only the whole trace shows which steps were idle and which matches unearned, so the prefixes must not
    // know.
    LogValues values = follow(reference, false);
    values.back() = follow(reference, true).back();
    return values;
  });
}

}  // namespace libreward::terms
