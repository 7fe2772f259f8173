#include "reward/best_alignment.h"

#include <algorithm>
#include <numeric>

namespace libreward {

std::vector<float> similarity_table(std::span<const std::uint32_t> points, const Reference& reference) {
  const std::vector<std::uint32_t>& columns = reference.text.point_of;
  std::vector<float> table(points.size() * columns.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (points[i] == ParsedText::unread) continue;
    const std::span<const float> row = reference.from_trace[points[i]];
    for (std::size_t j = 0; j < columns.size(); ++j) table[i * columns.size() + j] = row[columns[j]];
  }
  return table;
}

BestAlignment best_alignment(const ParsedText& trace, const Geometry& geometry,
                             const RewardSettings& settings) {
  // Repeated steps share a row, and so do all unread ones, or a policy that loops could cost a gigabyte.
  std::vector<std::uint32_t> points(trace.points.size() + 1, ParsedText::unread);
  std::iota(points.begin(), points.end() - 1, 0);
  std::vector<std::uint32_t> rows = trace.point_of;
  std::ranges::replace(rows, ParsedText::unread, trace.points.size());

  BestAlignment best;
  for (std::size_t index = 0; index < geometry.references.size(); ++index) {
    const std::vector<float> table = similarity_table(points, geometry.references[index]);
    const std::size_t gold_steps = geometry.references[index].text.steps.size();
    Alignment alignment = align({table.data(), rows.size(), gold_steps, gold_steps, rows.data()},
                                settings.alignment_mode, settings.alignment_gap);
    if (index == 0 || alignment.score > best.alignment.score) best = {index, std::move(alignment)};
  }
  return best;
}

}  // namespace libreward
