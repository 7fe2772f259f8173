#pragma once

#include <span>
#include <string>

namespace libreward {

// A mean and its 95% interval.
struct Estimate {
  double mean = 0;
  double low = 0;
  double high = 0;
};

// Resamples whole problems, with a fixed seed. `problems` names the problem of each of the one or more
// values.
Estimate bootstrap_mean(std::span<const double> values, std::span<const std::string> problems);

}  // namespace libreward
