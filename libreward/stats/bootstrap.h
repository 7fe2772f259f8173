#pragma once

#include <functional>
#include <span>
#include <string>

namespace libreward {

// A mean and its 95% interval.
struct Estimate {
  double mean = 0;
  double low = 0;
  double high = 0;
};

// Takes how often each row counts.
using Statistic = std::function<double(std::span<const double> counts)>;

// Both resample whole problems, with a fixed seed. `problems` names the problem of each of one or more rows.
Estimate bootstrap(std::span<const std::string> problems, const Statistic& statistic);
Estimate bootstrap_mean(std::span<const double> values, std::span<const std::string> problems);

}  // namespace libreward
