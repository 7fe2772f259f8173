#include "reward/paper_formula.h"

#include <limits>

#include "reward/clusters.h"

namespace libreward {
namespace {

Measure alignment(const TermInput& input, const NamedNumbers&) { return {input.evidence.alignment_score}; }

Measure topology(const TermInput& input, const NamedNumbers&) {
  return {weighted_clusters(input.evidence.features, input.settings)};
}

double sum(std::span<const Term> summands) {
  double total = 0;
  for (const Term& summand : summands) total += summand.value;
  return total;
}

}  // namespace

Formula paper_formula() {
  static const std::vector<TermDefinition> table = {{"alignment", alignment, TermKind::fixed, 1, {}},
                                                    {"topology", topology, TermKind::fixed, 1, {}}};
  return {.name = "paper",
          .terms = table,
          .gold_texts = [](const Rollout& rollout) { return GoldTexts{"", rollout.solutions}; },
          .full_stops = FullStops::latin,
          .reads_siblings = false,
          .undefined_feature = 0,
          .max_deviations = std::numeric_limits<double>::infinity(),
          .neutral = 0,
          .weigh = [](double measured, double exponent) { return measured * exponent; },
          .combine = sum,
          .combine_so_far = sum};
}

}  // namespace libreward
