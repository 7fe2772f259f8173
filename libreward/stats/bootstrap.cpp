#include "stats/bootstrap.h"

#include <algorithm>
#include <random>

#include "stats/columns.h"
#include "stats/folds.h"

namespace libreward {

Estimate bootstrap_mean(std::span<const double> values, std::span<const std::string> problems) {
  constexpr std::size_t draws = 2000;
  const std::vector<std::size_t> ranks = label_ranks(problems);
  std::vector<double> sums(std::ranges::max(ranks) + 1);
  std::vector<double> counts(sums.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    sums[ranks[i]] += values[i];
    ++counts[ranks[i]];
  }
  std::mt19937_64 random(sums.size());
  std::vector<double> means(draws);
  for (double& mean : means) {
    double count = 0;
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const std::size_t drawn = random() % sums.size();
      mean += sums[drawn];
      count += counts[drawn];
    }
    mean /= count;
  }
  std::ranges::sort(means);
  return {moments(values).mean, means[draws / 40], means[draws - 1 - draws / 40]};
}

}  // namespace libreward
