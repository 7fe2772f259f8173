#include "alignment/alignment.h"

#include <algorithm>
#include <limits>
#include <span>

namespace libreward {
namespace {

// Which moves reach a cell's total; skipping a gold step does if none of these do. They are bits because
// choosing among them for each cell would cost a mispredicted branch.
using Moves = std::uint8_t;
constexpr Moves by_starting = 1;
constexpr Moves by_matching = 2;
constexpr Moves by_skipping_step = 4;

// The latest two rows of the table. The modes differ only in the floor under its totals.
class Table {
 public:
  Table(const Similarities& similarities, AlignmentMode mode, double gap)
      : similarities_(similarities),
        gap_(gap),
        floor_(mode == AlignmentMode::local ? 0 : -std::numeric_limits<double>::infinity()),
        above_(similarities.gold_steps + 1),
        row_(similarities.gold_steps + 1) {
    for (std::size_t j = 1; j < row_.size(); ++j) row_[j] = std::max(floor_, row_[j - 1] - gap_);
  }

  // Fills the row of the next trace step, and calls on_cell(gold step, moves) for each of its cells.
  template <typename OnCell>
  void advance(std::size_t step, OnCell on_cell) {
    above_.swap(row_);
    // Locals, because the bytes that `on_cell` stores could alias any member.
    const std::span similarity(similarities_.row_of(step), similarities_.gold_steps);
    const double* above = above_.data();
    double* row = row_.data();
    const double gap = gap_;
    const double floor = floor_;
    double total = row[0] = std::max(floor, above[0] - gap);
    for (std::size_t j = 0; j < similarity.size(); ++j) {
      const double matched = above[j] + similarity[j];
      const double step_skipped = above[j + 1] - gap;
      total = row[j + 1] = std::max(std::max(std::max(floor, step_skipped), matched), total - gap);
      on_cell(j, (total <= floor) * by_starting | (total <= matched) * by_matching |
                     (total <= step_skipped) * by_skipping_step);
    }
  }

  // Element j is the best total with the first j gold steps.
  const std::vector<double>& row() const { return row_; }

 private:
  Similarities similarities_;
  double gap_;
  double floor_;
  std::vector<double> above_;
  std::vector<double> row_;
};

// Follows the moves back from the cell of the first `i` trace steps and `j` gold steps.
Alignment backtrack(const Similarities& similarities, std::span<const Moves> moves, std::size_t i,
                    std::size_t j) {
  Alignment alignment;
  while (i > 0 && j > 0) {
    const Moves cell = moves[(i - 1) * similarities.gold_steps + j - 1];
    if (cell & by_starting) break;
    if (cell & by_matching) {
      alignment.pairs.emplace_back(--i, --j);
    } else if (cell & by_skipping_step) {
      --i;
    } else {
      --j;
    }
  }
  if (alignment.pairs.empty()) return alignment;
  std::ranges::reverse(alignment.pairs);
  for (const auto& [step, gold] : alignment.pairs) {
    alignment.score += similarities.row_of(step)[gold];
  }
  const auto count = static_cast<double>(alignment.pairs.size());
  alignment.score /= count;
  alignment.coverage = count / static_cast<double>(similarities.gold_steps);
  return alignment;
}

}  // namespace

Alignment align(const Similarities& similarities, AlignmentMode mode, double gap) {
  if (similarities.gold_steps == 0) return {};
  Table table(similarities, mode, gap);
  std::vector<Moves> moves(similarities.steps * similarities.gold_steps);
  std::size_t end_step = similarities.steps;
  std::size_t end_gold = similarities.gold_steps;
  double best_total = 0;
  for (std::size_t step = 0; step < similarities.steps; ++step) {
    Moves* row_moves = &moves[step * similarities.gold_steps];
    table.advance(step, [row_moves](std::size_t gold, Moves cell) { row_moves[gold] = cell; });
    if (mode == AlignmentMode::global) continue;
    if (const double best = std::ranges::max(table.row()); best > best_total) {
      best_total = best;
      end_step = step + 1;
      end_gold = std::ranges::find(table.row(), best) - table.row().begin();
    }
  }
  return backtrack(similarities, moves, end_step, end_gold);
}

std::vector<double> prefix_totals(const Similarities& similarities) {
  std::vector<double> totals(similarities.steps);
  if (similarities.gold_steps == 0) return totals;
  Table table(similarities, AlignmentMode::global, 0);
  for (std::size_t step = 0; step < similarities.steps; ++step) {
    table.advance(step, [](std::size_t, Moves) {});
    totals[step] = table.row().back();
  }
  return totals;
}

}  // namespace libreward
