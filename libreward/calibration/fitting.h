#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "calibration/groups.h"
#include "config/config.h"
#include "reward/result.h"
#include "stats/folds.h"

// Each function fits one part of a config, to four significant digits. Call them in this order.
namespace libreward {

inline constexpr std::size_t calibration_folds = 5;

// A row for each rollout.
struct Measurements {
  std::vector<std::string> problems;
  std::vector<Evidence> plain, masked;

  // Those with steps in both the trace and gold.
  std::vector<std::size_t> usable_rows() const;
};

// As the paper's Appendix I does, from all 28 features.
void find_clusters(const Measurements& data, Config& config);

void fit_standardisation(const Measurements& data, Config& config);

// Gives the cross-validated R².
std::optional<double> fit_to_alignment(const Measurements& data, Config& config);

void fit_to_labels(const Measurements& data, std::span<const Group> groups, Config& config);

}  // namespace libreward
