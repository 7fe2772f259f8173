#include "reward/failed_checks.h"

#include <algorithm>
#include <unordered_map>

namespace libreward {
namespace {

struct Use {
  std::size_t end;
  std::uint32_t step;
};

// Where each value is written out, in order. A sum alone does not show its value, so of the other claims only
// a formula that a check has verified counts.
class Uses {
 public:
  explicit Uses(const TextClaims& claims) {
    for (const Mention& mention : claims.mentions) {
      if (mention.refuted || !(mention.is_numeral || (mention.verified && mention.has_variables))) continue;
      by_value_[mention.fingerprint].push_back({mention.span.end, mention.step});
    }
  }

  std::span<const Use> after(std::size_t position, std::uint64_t value) const {
    const auto found = by_value_.find(value);
    if (found == by_value_.end()) return {};
    return {std::ranges::upper_bound(found->second, position, {}, &Use::end), found->second.end()};
  }

 private:
  std::unordered_map<std::uint64_t, std::vector<Use>> by_value_;
};

}  // namespace

std::vector<FailedCheck> failed_checks_of(const ParsedText& trace, const TextClaims& problem) {
  std::vector<FailedCheck> failed;
  if (std::ranges::all_of(trace.claims.checks, &StepCheck::holds)) return failed;
  const Uses uses(trace.claims);
  const std::size_t last = trace.conclusion ? trace.conclusion->step : trace.steps.size();
  for (const StepCheck& check : trace.claims.checks) {
    if (check.holds) continue;
    FailedCheck& slip = failed.emplace_back(FailedCheck{check.span, check.step, {}});
    const std::span<const Use> of_true = uses.after(slip.end, check.left);
    if (of_true.empty()) continue;
    slip.restated_at = of_true.front().step;
    // A number of the problem may come up again for reasons of its own.
    const std::span<const Use> of_false =
        problem.states(check.right) ? std::span<const Use>() : uses.after(slip.end, check.right);
    // Work that was built on the false value has to be done again, which takes the true one a second time.
    const bool built_on = !of_false.empty() && of_false.front().step < of_true.front().step;
    const std::size_t needed = built_on ? 2 : 1;
    slip.corrected = of_true.size() >= needed && of_true[needed - 1].step <= last &&
                     (of_false.empty() || of_false.back().step <= of_true.back().step);
  }
  return failed;
}

}  // namespace libreward
