#pragma once

#include <array>
#include <string_view>

#include "topology/features.h"

namespace libreward {

inline constexpr std::array<std::string_view, 3> alignment_term_names = {"progress", "values", "ending"};
inline constexpr std::array<std::string_view, 4> guard_names = {"focus", "substance", "flow", "finish"};

// In the order of their names, each above 0.
using AlignmentTerms = std::array<double, alignment_term_names.size()>;
using Guards = std::array<double, guard_names.size()>;

// What was measured of a rollout, before any weight is applied. Calibrating needs nothing else.
struct Evidence {
  bool empty = true;
  bool has_gold = false;
  double alignment_score = 0;
  AlignmentTerms alignment{1, 1, 1};
  Guards guards{1, 1, 1, 1};
  AllFeatures features;  // Those that neither the config nor the rollout asks for may be left undefined.
};

}  // namespace libreward
