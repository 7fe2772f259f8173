#include <algorithm>
#include <cmath>
#include <cstddef>

#include "topology/features.h"
#include "topology/persistence.h"

extern "C" {

// Writes the H0 bars and then the H1 bars, if all fit in `capacity`. `summary` gets the number of each, and
// whether they come from a subsample.
void probe_persistence(const float* distances, std::size_t points, libreward::Bar* bars, std::size_t capacity,
                       std::size_t* summary) {
  const auto [h0, h1, subsampled] = libreward::rips_persistence({distances, points * points}, points);
  summary[0] = h0.size();
  summary[1] = h1.size();
  summary[2] = subsampled ? 1 : 0;
  if (h0.size() + h1.size() <= capacity) std::ranges::copy(h1, std::ranges::copy(h0, bars).out);
}

// All 28. An undefined feature is NaN.
void probe_features(const float* distances, std::size_t points, double* features) {
  const auto diagrams = libreward::rips_persistence({distances, points * points}, points);
  for (const auto& feature : libreward::all_features(diagrams)) *features++ = feature.value_or(NAN);
}
}
