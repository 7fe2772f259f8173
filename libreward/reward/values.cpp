#include "reward/values.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "math/formulas.h"

namespace libreward {
namespace {

// By how much each earlier value counts less than the one after it.
constexpr double reach_decay = 0.8;
constexpr double ending_decay = 0.1;
// By then the slowest decay has fallen below a thousandth.
constexpr std::size_t latest_count = 32;

using ValueSet = std::unordered_set<double>;

// Roughly in bits: agreeing on 2 says little, and on 736 much.
double rarity(double value) {
  return value == std::floor(value) ? std::log2(2 + std::min(value, 1000.0)) - 1 : 6;
}

void append_derived(const Step& step, const ValueSet& given, std::vector<double>& values) {
  for (const Claim& claim : read_formulas(step.text).claims) {
    const double value = std::abs(claim.value);
    if (claim.kind == Claim::Kind::numeral && !given.contains(value)) values.push_back(value);
  }
}

std::vector<double> derived(const ParsedText& text, const ValueSet& given) {
  std::vector<double> values;
  for (const Step& step : text.steps) append_derived(step, given, values);
  return values;
}

// Distinct, the last one first.
std::vector<double> latest(std::span<const double> values) {
  std::vector<double> distinct;
  for (const double value : std::views::reverse(values)) {
    if (distinct.size() == latest_count) break;
    if (std::ranges::find(distinct, value) == distinct.end()) distinct.push_back(value);
  }
  return distinct;
}

// A mean by rarity and lateness. It is pulled towards 0, so that one small number cannot earn all of it.
double weighted_credit(std::span<const double> latest_values, double decay, const auto& credit_of) {
  double credit = 0;
  double total = 1;
  for (double lateness = 1; const double value : latest_values) {
    credit += lateness * rarity(value) * credit_of(value);
    total += lateness * rarity(value);
    lateness *= decay;
  }
  return credit / total;
}

class GoldValues {
 public:
  GoldValues(std::span<const Reference> references, const ValueSet& given) {
    for (const Reference& reference : references) {
      const std::vector<double> values = derived(reference.text, given);
      for (const double value : values) standing_.try_emplace(value);
      for (double lateness = 1; const double value : latest_.emplace_back(latest(values))) {
        standing_[value].lateness = std::max(standing_[value].lateness, lateness);
        lateness *= ending_decay;
      }
    }
  }

  bool contains(double value) const { return standing_.contains(value); }

  double lateness(double value) const { return contains(value) ? standing_.at(value).lateness : 0; }

  void reach(double value, double credit) {
    const auto found = standing_.find(value);
    if (found == standing_.end() || found->second.credit >= credit) return;
    found->second.credit = credit;
    stale_ |= found->second.lateness > 0;
  }

  // Of the solution that the trace has followed furthest.
  double recall() {
    if (!std::exchange(stale_, false)) return recall_;
    const auto credit_of = [&](double value) { return standing_.at(value).credit; };
    for (const std::vector<double>& values : latest_) {
      recall_ = std::max(recall_, weighted_credit(values, reach_decay, credit_of));
    }
    return recall_;
  }

 private:
  struct Standing {
    double lateness = 0;
    double credit = 0;
  };

  std::unordered_map<double, Standing> standing_;
  std::vector<std::vector<double>> latest_;
  double recall_ = 0;
  bool stale_ = false;
};

}  // namespace

ValueMatch match_values(const TermInput& input) {
  const std::size_t steps_to_answer = input.conclusion ? input.conclusion->step + 1 : input.relevance.size();
  const std::vector<double> stated = derived(input.problem, {});
  const ValueSet given(stated.begin(), stated.end());
  GoldValues gold(input.geometry.references, given);

  ValueMatch match{.reached = {0}};
  std::vector<double> values;
  std::size_t values_to_answer = 0;
  ValueSet seen;
  // A head start, so that the first stray number costs little.
  double rarity_in_gold = 4;
  double rarity_in_all = 4;
  for (std::size_t step = 0; step < input.relevance.size(); ++step) {
    const std::size_t earlier = values.size();
    if (input.trace.is_first(step)) append_derived(input.trace.steps[step], given, values);
    if (step < steps_to_answer) values_to_answer = values.size();
    for (const double value : std::span(values).subspan(earlier)) {
      gold.reach(value, input.relevance[step].on_topic);
      if (!seen.insert(value).second) continue;
      rarity_in_all += rarity(value);
      rarity_in_gold += gold.contains(value) ? rarity(value) : 0;
    }
    match.reached.push_back(gold.recall() * std::sqrt(rarity_in_gold / rarity_in_all));
  }
  match.ending = weighted_credit(latest(std::span(values).first(values_to_answer)), ending_decay,
                                 [&](double value) { return gold.lateness(value); });
  return match;
}

}  // namespace libreward
