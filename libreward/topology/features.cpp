#include "topology/features.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "topology/betti_curve.h"
#include "topology/landscape.h"

namespace libreward {
namespace {

struct Lifetimes {
  std::optional<double> count, total, max, mean, entropy, skewness;
};

struct LandscapeShape {
  std::optional<double> mean, max, area;
};

double skewness(std::span<const double> values, double mean) {
  double squares = 0;
  double cubes = 0;
  for (const double value : values) {
    squares += (value - mean) * (value - mean);
    cubes += (value - mean) * (value - mean) * (value - mean);
  }
  return cubes * std::sqrt(static_cast<double>(values.size())) / std::pow(squares, 1.5);
}

Lifetimes lifetimes(std::span<const Bar> bars) {
  Lifetimes summary;
  if (bars.empty()) return summary;
  const auto count = static_cast<double>(bars.size());
  summary.count = count;
  std::vector<double> lives;
  for (const Bar& bar : bars) {
    if (std::isfinite(bar.death)) lives.push_back(double{bar.death} - bar.birth);
  }
  if (lives.empty()) return summary;

  const double total = std::accumulate(lives.begin(), lives.end(), 0.0);
  const auto [shortest, longest] = std::ranges::minmax(lives);
  double entropy = 0;
  for (const double life : lives) entropy += life / total * std::log(total / life);
  return {.count = count,
          .total = total,
          .max = longest,
          .mean = total / count,
          .entropy = entropy,
          .skewness = shortest == longest ? 0 : skewness(lives, total / static_cast<double>(lives.size()))};
}

LandscapeShape landscape_shape(std::span<const Bar> bars) {
  const std::vector<Corner> corners = first_landscape(bars);
  if (corners.empty()) return {};
  double heights = 0;
  double area = 0;
  for (std::size_t i = 1; i < corners.size(); ++i) {
    heights += corners[i].height;
    area += (corners[i].scale - corners[i - 1].scale) * (corners[i].height + corners[i - 1].height) / 2;
  }
  return {.mean = heights / static_cast<double>(corners.size()),
          .max = std::ranges::max(corners, {}, &Corner::height).height,
          .area = area};
}

}  // namespace

Features shape_features(const Diagrams& diagrams) {
  const BettiShape h0 = betti_shape(diagrams.h0);
  const BettiShape h1 = betti_shape(diagrams.h1);
  return {h0.spread, h0.width, h1.width, h1.max_birth, h1.max_death};
}

AllFeatures all_features(const Diagrams& diagrams) {
  const Lifetimes life0 = lifetimes(diagrams.h0);
  const Lifetimes life1 = lifetimes(diagrams.h1);
  const BettiShape betti0 = betti_shape(diagrams.h0);
  const BettiShape betti1 = betti_shape(diagrams.h1);
  const LandscapeShape landscape0 = landscape_shape(diagrams.h0);
  const LandscapeShape landscape1 = landscape_shape(diagrams.h1);
  return {life0.count,     life0.total,     life0.max,       life0.mean,       life0.entropy,
          life0.skewness,  betti0.width,    betti0.centroid, betti0.spread,    landscape0.mean,
          landscape0.max,  landscape0.area, life1.count,     life1.total,      life1.max,
          life1.mean,      life1.entropy,   life1.skewness,  betti1.max_birth, betti1.max_death,
          betti1.peak,     betti1.location, betti1.width,    betti1.centroid,  betti1.spread,
          landscape1.mean, landscape1.max,  landscape1.area};
}

}  // namespace libreward
