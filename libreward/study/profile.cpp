#include "study/profile.h"

#include <algorithm>
#include <cmath>

#include "topology/betti_curve.h"
#include "topology/landscape.h"

namespace libreward {
namespace {

double distance_of(std::size_t sample) { return static_cast<double>(sample) * profile_spacing; }

std::size_t first_sample_from(double distance) {
  return static_cast<std::size_t>(std::ceil(distance / profile_spacing));
}

// `samples` has a column for each distance and a row for each rollout.
MeanCurve mean_curve(const Columns& samples) {
  MeanCurve curve;
  double mass = 0;
  double moment = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const auto [mean, deviation] = moments(samples[i]);
    curve.mean.push_back(mean);
    curve.deviation.push_back(deviation);
    mass += mean;
    moment += mean * distance_of(i);
  }
  curve.peak = distance_of(std::ranges::max_element(curve.mean) - curve.mean.begin());
  curve.centroid = mass > 0 ? moment / mass : 0;
  return curve;
}

void sample_betti_curve(std::span<const Bar> bars, Columns& samples, std::size_t row) {
  std::vector<int> changes(samples.size());
  for (const auto [birth, death] : bars) {
    ++changes[first_sample_from(birth)];
    if (std::isfinite(death)) --changes[first_sample_from(death)];
  }
  int alive = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i][row] = alive += changes[i];
}

void sample_landscape(std::span<const Bar> bars, Columns& samples, std::size_t row) {
  const std::vector<Corner> corners = first_landscape(bars);
  for (std::size_t next = 1; next < corners.size(); ++next) {
    const Corner from = corners[next - 1];
    const Corner to = corners[next];
    for (std::size_t i = first_sample_from(from.scale); distance_of(i) < to.scale; ++i) {
      samples[i][row] =
          std::lerp(from.height, to.height, (distance_of(i) - from.scale) / (to.scale - from.scale));
    }
  }
}

}  // namespace

Profile mean_profile(std::span<const std::span<const Bar>> diagrams) {
  float extent = 0;
  for (const std::span<const Bar> bars : diagrams) extent = std::max(extent, last_finite_death(bars));
  Columns betti(first_sample_from(extent) + 1, Column(diagrams.size()));
  Columns landscape = betti;
  for (std::size_t row = 0; row < diagrams.size(); ++row) {
    sample_betti_curve(diagrams[row], betti, row);
    sample_landscape(diagrams[row], landscape, row);
  }
  return {mean_curve(betti), mean_curve(landscape)};
}

}  // namespace libreward
