#include "scoring/best_alignment.h"

namespace libreward {

BestAlignment best_alignment(const Reading& reading, const Geometry& geometry, const Config& config) {
  BestAlignment best;
  const std::vector<std::uint32_t>& trace = reading.trace.points;
  for (std::size_t solution = 0; solution < reading.solutions.size(); ++solution) {
    const std::vector<std::uint32_t>& gold = reading.solutions[solution].points;
    std::vector<float> table(trace.size() * gold.size());
    for (std::size_t i = 0; i < trace.size(); ++i) {
      if (trace[i] == ReadText::unread) continue;
      const std::span<const float> row = geometry.to_gold_from(trace[i]);
      for (std::size_t j = 0; j < gold.size(); ++j) table[i * gold.size() + j] = row[gold[j]];
    }
    Alignment alignment = align({table.data(), trace.size(), gold.size(), gold.size()}, config.alignment_mode,
                                config.alignment_gap);
    if (solution == 0 || alignment.score > best.alignment.score) {
      best = {solution, std::move(table), std::move(alignment)};
    }
  }
  return best;
}

}  // namespace libreward
