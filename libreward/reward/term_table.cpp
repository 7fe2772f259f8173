#include "reward/term.h"

namespace libreward {

namespace terms {
// Each is defined in the file of its name in terms/.
TermFunction progress, values, ending, focus, substance, flow, layout, finish, topology;
}  // namespace terms

std::span<const TermDefinition> term_table() {
  using enum TermKind;
  static const std::vector<TermDefinition> table = {
      {"progress", terms::progress, fitted, 1, {{"floor", 0.05}}},
      {"values", terms::values, fitted, 1, {{"floor", 0.1}}},
      {"ending", terms::ending, fitted, 1, {{"floor", 0.05}}},
      {"focus", terms::focus, guard, 3, {{"ample_share", 0.35}}},
      {"substance", terms::substance, guard, 2, {{"ample_tokens", 40}}},
      {"flow", terms::flow, guard, 1, {{"ample_lead", 0.05}, {"prior_count", 3}}},
      {"layout", terms::layout, guard, 1, {{"prior_count", 2}}},
      {"finish", terms::finish, guard, 1, {{"unfinished", 0.3}}},
      {"topology", terms::topology, guard, 1, {}},
  };
  return table;
}

}  // namespace libreward
