#include "stats/folds.h"

#include <algorithm>
#include <set>
#include <string_view>

namespace libreward {

std::vector<std::size_t> label_ranks(std::span<const std::string> labels) {
  const std::set<std::string_view> distinct(labels.begin(), labels.end());
  const std::vector<std::string_view> sorted(distinct.begin(), distinct.end());
  std::vector<std::size_t> ranks;
  ranks.reserve(labels.size());
  for (const std::string_view label : labels) {
    ranks.push_back(std::ranges::lower_bound(sorted, label) - sorted.begin());
  }
  return ranks;
}

std::vector<Fold> folds_by_problem(std::span<const std::string> problems, std::size_t count) {
  const std::vector<std::size_t> ranks = label_ranks(problems);
  count = ranks.empty() ? 0 : std::min(count, std::ranges::max(ranks) + 1);
  if (count < 2) return {};
  std::vector<Fold> folds(count);
  for (std::size_t fold = 0; fold < count; ++fold) {
    for (std::size_t row = 0; row < ranks.size(); ++row) {
      (ranks[row] % count == fold ? folds[fold].test : folds[fold].train).push_back(row);
    }
  }
  return folds;
}

}  // namespace libreward
