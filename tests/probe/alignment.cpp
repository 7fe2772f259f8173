#include "alignment/alignment.h"

#include <algorithm>

extern "C" {

// Writes two indices for each pair, then score and coverage to `summary`. Returns the number of pairs.
std::size_t alignment_align(const float* similarities, std::size_t steps, std::size_t gold_steps, bool local,
                            double gap, std::uint32_t* pairs, double* summary) {
  const auto mode = local ? libreward::AlignmentMode::local : libreward::AlignmentMode::global;
  const auto alignment = libreward::align({similarities, steps, gold_steps, gold_steps}, mode, gap);
  for (const auto& [step, gold] : alignment.pairs) {
    *pairs++ = step;
    *pairs++ = gold;
  }
  summary[0] = alignment.score;
  summary[1] = alignment.coverage;
  return alignment.pairs.size();
}

void alignment_prefix_totals(const float* similarities, std::size_t steps, std::size_t gold_steps,
                             double* totals) {
  std::ranges::copy(libreward::prefix_totals({similarities, steps, gold_steps, gold_steps}), totals);
}
}
