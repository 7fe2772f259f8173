#include "stats/bootstrap.h"

#include <algorithm>
#include <numeric>
#include <random>

#include "stats/folds.h"

namespace libreward {

Estimate bootstrap(std::span<const std::string> problems, const Statistic& statistic) {
  constexpr std::size_t draws = 2000;
  const std::vector<std::size_t> ranks = label_ranks(problems);
  std::vector<double> drawn(std::ranges::max(ranks) + 1);
  std::vector<double> counts(ranks.size(), 1);
  const double whole = statistic(counts);
  std::mt19937_64 random(drawn.size());
  std::vector<double> resampled(draws);
  for (double& value : resampled) {
    std::ranges::fill(drawn, 0);
    for (std::size_t i = 0; i < drawn.size(); ++i) ++drawn[random() % drawn.size()];
    std::ranges::transform(ranks, counts.begin(), [&](std::size_t rank) { return drawn[rank]; });
    value = statistic(counts);
  }
  std::ranges::sort(resampled);
  return {whole, resampled[draws / 40], resampled[draws - 1 - draws / 40]};
}

Estimate bootstrap_mean(std::span<const double> values, std::span<const std::string> problems) {
  return bootstrap(problems, [&](std::span<const double> counts) {
    return std::transform_reduce(counts.begin(), counts.end(), values.begin(), 0.0) /
           std::reduce(counts.begin(), counts.end());
  });
}

}  // namespace libreward
