#include "topology/betti_curve.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace libreward {
namespace {

// One step of a Betti curve: `alive` bars on [start, end).
struct Plateau {
  double start, end;
  int alive;
};

// From the first birth to `last_death`, that range scaled to [0, 1].
std::vector<Plateau> betti_curve(std::span<const Bar> bars, float last_death) {
  std::vector<std::pair<float, int>> changes;
  changes.reserve(2 * bars.size());
  for (const Bar& bar : bars) changes.emplace_back(bar.birth, 1);
  for (const Bar& bar : bars) changes.emplace_back(bar.death, -1);
  std::ranges::sort(changes, {}, &std::pair<float, int>::first);

  const double first_birth = changes.front().first;
  const auto scaled = [&](double length) { return (length - first_birth) / (last_death - first_birth); };
  std::vector<Plateau> curve;
  curve.reserve(changes.size());
  int alive = 0;
  for (std::size_t i = 0; changes[i].first < last_death; ++i) {
    alive += changes[i].second;
    if (changes[i].first < changes[i + 1].first) {
      curve.push_back({scaled(changes[i].first), scaled(changes[i + 1].first), alive});
    }
  }
  return curve;
}

double width_at_half_peak(std::span<const Plateau> curve, int peak) {
  const auto is_high = [peak](const Plateau& plateau) { return 2 * plateau.alive >= peak; };
  return std::find_if(curve.rbegin(), curve.rend(), is_high)->end -
         std::ranges::find_if(curve, is_high)->start;
}

// The integral of the curve times (x - origin)^order.
double moment(std::span<const Plateau> curve, int order, double origin) {
  const auto antiderivative = [&](double x) {
    double power = x - origin;
    for (int i = 0; i < order; ++i) power *= x - origin;
    return power;
  };
  double sum = 0;
  for (const auto& [start, end, alive] : curve) sum += alive * (antiderivative(end) - antiderivative(start));
  return sum / (order + 1);
}

}  // namespace

float last_finite_death(std::span<const Bar> bars) {
  float last_death = 0;
  for (const Bar& bar : bars) {
    if (std::isfinite(bar.death)) last_death = std::max(last_death, bar.death);
  }
  return last_death;
}

BettiShape betti_shape(std::span<const Bar> bars) {
  const float last_death = last_finite_death(bars);
  if (last_death == 0) return {};
  const std::vector<Plateau> curve = betti_curve(bars, last_death);
  const Plateau& first_peak = *std::ranges::max_element(curve, {}, &Plateau::alive);
  const double area = moment(curve, 0, 0);
  const double centroid = moment(curve, 1, 0) / area;
  return {.max_birth = std::ranges::max(bars, {}, &Bar::birth).birth,
          .max_death = last_death,
          .peak = first_peak.alive,
          .location = first_peak.start,
          .width = width_at_half_peak(curve, first_peak.alive),
          .centroid = centroid,
          .spread = std::sqrt(moment(curve, 2, centroid) / area)};
}

}  // namespace libreward
