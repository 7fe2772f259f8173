#include "reward/progress.h"

#include <algorithm>

#include "alignment/alignment.h"

namespace libreward {
namespace {

// For each step of the solution, the similarity that restating the problem would already earn.
std::vector<float> given_away(const ReadText& problem, const ReadText& solution, const Geometry& geometry) {
  std::vector<float> known(solution.points.size());
  for (std::size_t j = 0; j < known.size(); ++j) {
    for (const std::uint32_t point : problem.points) {
      known[j] = std::max(known[j], geometry.among_gold_from(solution.points[j])[point]);
    }
  }
  return known;
}

}  // namespace

std::vector<double> progress_of_prefixes(const Reading& reading, const Geometry& geometry,
                                         std::span<const Worth> worth) {
  std::vector<double> progress(worth.size() + 1);
  std::vector<std::size_t> useful_steps;
  for (std::size_t step = 0; step < worth.size(); ++step) {
    if (worth[step].useful > 0) useful_steps.push_back(step);
  }
  for (const ReadText& solution : reading.solutions) {
    const std::vector<float> known = given_away(reading.problem, solution, geometry);
    std::vector<float> gains;
    gains.reserve(useful_steps.size() * known.size());
    for (const std::size_t step : useful_steps) {
      const std::span<const float> cosines = geometry.to_gold_from(reading.trace.points[step]);
      for (std::size_t j = 0; j < known.size(); ++j) {
        // The 0.05 keeps a gold step that only restates the problem from amplifying noise.
        const float gain = std::max(cosines[solution.points[j]] - known[j], 0.0F) / (1.05F - known[j]);
        gains.push_back(static_cast<float>(worth[step].useful) * gain);
      }
    }
    const std::vector<double> totals =
        prefix_totals({gains.data(), useful_steps.size(), known.size(), known.size()});
    for (std::size_t row = 0; row < totals.size(); ++row) {
      double& best = progress[useful_steps[row] + 1];
      best = std::max(best, totals[row] / static_cast<double>(known.size()));
    }
  }
  for (std::size_t i = 1; i < progress.size(); ++i) progress[i] = std::max(progress[i], progress[i - 1]);
  return progress;
}

}  // namespace libreward
