#include "reward/term.h"

namespace libreward {

namespace terms {
// Each is defined in the file of its name in terms/.
TermFunction values, ending, support, checks, progress, coverage, reach, topology, focus, substance, flow,
    finish;
}  // namespace terms

std::span<const TermDefinition> term_table() {
  using enum TermKind;
  // clang-format off
  static const std::vector<TermDefinition> table = {
      // name, function, whether its exponent is fitted, default exponent, parameters
      {"values", terms::values, fitted, 2, {{"decay", 0.85}, {"prior_rarity", 2}, {"typical", 0.4}}},
      {"ending", terms::ending, fitted, 1,
       {{"decay", 0.6}, {"floor", 0.1}, {"prior_rarity", 2}, {"typical", 0.4}, {"verified_credit", 0.4}}},
      {"support", terms::support, fitted, 1.4,
       {{"few_matches", 2}, {"prior_rarity", 8}, {"typical", 28}, {"verified_cost", 0.25}}},
      {"checks", terms::checks, fitted, 3,
       {{"corrected_cost", 0.08}, {"further_cost", 0.25}, {"long_trace_tokens", 4000}}},
      {"progress", terms::progress, fitted, 0.1, {{"floor", 0.05}, {"typical", 0.15}}},
      {"coverage", terms::coverage, fitted, 2, {{"typical", 0.9}}},
      {"reach", terms::reach, fixed, 1, {{"stopped_short", 0.01}}},
      {"topology", terms::topology, fixed, 1, {}},
      {"focus", terms::focus, guard, 2,
       {{"ample_share", 0.22}, {"line_cost", 0.3}, {"line_share", 0.2}, {"line_tokens", 50}, {"step_tokens", 8}}},
      {"substance", terms::substance, guard, 1,
       {{"ample_links", 1}, {"links_per_claim", 0.04}, {"prior_links", 0.08}, {"off_topic", 0.012},
        {"ample_givens", 3}, {"prior_givens", 0.2}, {"ample_tokens", 20}, {"prior_tokens", 0.005},
        {"early_tokens", 120}, {"prior_done", 1}, {"most_undone", 8}, {"undone_cost", 3}}},
      {"flow", terms::flow, guard, 1, {{"ample_lead", 0.05}, {"prior_count", 3}}},
      {"finish", terms::finish, guard, 1,
       {{"ample_lead_in", 0.35}, {"hedged", 0.005}, {"revised", 0.6}, {"unanswered", 0.045}}},
  };
  // clang-format on
  return table;
}

}  // namespace libreward
