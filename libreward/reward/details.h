#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "graph/features.h"
#include "reward/best_alignment.h"
#include "reward/derivation.h"
#include "topology/features.h"

namespace libreward {

struct ClaimSpan : Span {
  bool matched = false;  // Whether a reference has it too.
};

// What the reward does not need, for studies and pictures.
struct Details {
  AllFeatures topology;
  GraphFeatures graph{};
  Diagrams diagrams;
  std::vector<std::string> gold_steps;  // Of the best reference.
  std::vector<float> similarities;  // A row for each step of the trace, a column for each of `gold_steps`.
  Alignment alignment;
  std::vector<ClaimSpan> claims;  // The first mention of each that the problem does not state.
  std::vector<std::string>
      missed_claims;  // Those of the best reference that the trace lacks, as it spells them.
  std::vector<FailedCheck> failed_checks;

  float similarity(std::size_t step, std::size_t gold_step) const {
    return similarities[step * gold_steps.size() + gold_step];
  }
};

Details describe(const EmbeddedRollout& embedded, const Geometry& geometry, const Derivation& derivation,
                 BestAlignment best);

}  // namespace libreward
