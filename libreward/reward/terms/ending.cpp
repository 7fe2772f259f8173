#include "reward/term.h"
#include "reward/values.h"

namespace libreward::terms {

Measure ending(const TermInput& input, const NamedNumbers& parameters) {
  return {input.evidence.has_reference ? parameters.at("floor") + match_values(input).ending : 1};
}

}  // namespace libreward::terms
