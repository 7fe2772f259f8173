#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace libreward {

struct Bar {
  float birth, death;

  friend auto operator<=>(const Bar&, const Bar&) = default;
};

// Bars of positive length, sorted by birth and then death. H0 ends with its infinite bar.
struct Diagrams {
  std::vector<Bar> h0, h1;
  bool subsampled = false;
};

inline constexpr std::size_t max_exact_points = 4096;

// In the units of WorkBudget.
inline constexpr std::int64_t default_work_limit = 2'000'000'000;

// Vietoris-Rips persistence over Z/2 of at most `max_exact_points` points. `distances` is the full row-major
// matrix: exactly symmetric, finite, not negative, and zero on the diagonal. A cloud that needs more than
// `work_limit` gives the diagrams of a subsample, for at most as much work again. Thread-safe.
Diagrams rips_persistence(std::span<const float> distances, std::size_t points,
                          std::int64_t work_limit = default_work_limit);

}  // namespace libreward
