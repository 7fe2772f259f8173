#include "reward/best_alignment.h"

#include <algorithm>
#include <numeric>

namespace libreward {
namespace {

// A row for each of `points` and a column for each step of the solution.
std::vector<float> table_of(std::span<const std::uint32_t> points, const ReadText& solution,
                            const Geometry& geometry) {
  const std::vector<std::uint32_t>& gold = solution.points;
  std::vector<float> table(points.size() * gold.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (points[i] == ReadText::unread) continue;
    const std::span<const float> row = geometry.to_gold_from(points[i]);
    for (std::size_t j = 0; j < gold.size(); ++j) table[i * gold.size() + j] = row[gold[j]];
  }
  return table;
}

}  // namespace

BestAlignment best_alignment(const Reading& reading, const Geometry& geometry, const Config& config) {
  // Repeated steps share a row, and so do all unread ones, or a policy that loops could cost a gigabyte.
  std::vector<std::uint32_t> points(reading.trace_points + 1, ReadText::unread);
  std::iota(points.begin(), points.end() - 1, 0);
  std::vector<std::uint32_t> rows = reading.trace.points;
  std::ranges::replace(rows, ReadText::unread, reading.trace_points);

  BestAlignment best;
  for (std::size_t solution = 0; solution < reading.solutions.size(); ++solution) {
    const std::vector<float> table = table_of(points, reading.solutions[solution], geometry);
    const std::size_t gold_steps = reading.solutions[solution].points.size();
    Alignment alignment = align({table.data(), rows.size(), gold_steps, gold_steps, rows.data()},
                                config.alignment_mode, config.alignment_gap);
    if (solution == 0 || alignment.score > best.alignment.score) best = {solution, std::move(alignment), {}};
  }
  return best;
}

void tabulate_similarities(const Reading& reading, const Geometry& geometry, BestAlignment& best) {
  if (reading.solutions.empty()) return;
  best.similarities = table_of(reading.trace.points, reading.solutions[best.solution], geometry);
}

}  // namespace libreward
