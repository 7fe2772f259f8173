#include "reward/term.h"

namespace libreward::terms {
namespace {

// An earlier copy of the answer's own step is no reasoning either.
double useful_before_answer(std::span<const Step> steps, std::span<const Relevance> relevance,
                            std::optional<Conclusion> conclusion) {
  if (!conclusion) return useful_tokens(steps, relevance);
  const auto copy = static_cast<std::size_t>(
      std::ranges::find(steps, steps[conclusion->step].tokens, &Step::tokens) - steps.begin());
  return useful_tokens(steps.first(conclusion->step + 1), relevance) -
         useful_tokens(steps.subspan(copy, 1), relevance.subspan(copy));
}

}  // namespace

Measure substance(const TermInput& input, const NamedNumbers& parameters) {
  const double useful = useful_before_answer(input.trace.steps, input.relevance, input.conclusion);
  return {std::min((useful + 0.5) / parameters.at("ample_tokens"), 1.0)};
}

}  // namespace libreward::terms
