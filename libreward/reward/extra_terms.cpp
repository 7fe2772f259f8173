#include "reward/extra_terms.h"

#include <cmath>

#include "reward/formula.h"

namespace libreward {
namespace {

constexpr std::size_t max_extra_terms = 64;
// A score of 0 would hide all other terms.
constexpr double least_score = 1e-3;
constexpr double most_score = 1e6;

}  // namespace

std::vector<Term> measure_extra_terms(const Rollout& rollout, const RewardSettings& settings) {
  const auto fail = [&](const std::string& name, const std::string& cause) {
    rollout.refuse("extra_terms: `" + name.substr(0, 100) + "` " + cause);
  };
  if (rollout.extra_terms.size() > max_extra_terms) {
    rollout.refuse("extra_terms has more than " + std::to_string(max_extra_terms) + " names");
  }
  std::vector<Term> terms;
  for (const auto& [name, value] : rollout.extra_terms) {
    if (name.empty() || is_built_in_term(name)) fail(name, "is empty or the name of a built-in term");
    if (value < 0 || value > most_score) {
      fail(name, "must be from 0 to 1000000, as it is a factor: pass a logit through a sigmoid first");
    }
    terms.push_back({name, std::isnan(value) ? formula_of(settings).neutral : std::max(value, least_score)});
  }
  for (const auto& [name, exponent] : settings.exponents) {
    if (exponent == 0 || rollout.extra_terms.contains(name) || is_built_in_term(name)) continue;
    fail(name,
         "is missing. The config's `exponents` names it and it is no built-in term, so give it a number "
         "or null in each rollout, or mend the config");
  }
  return terms;
}

}  // namespace libreward
