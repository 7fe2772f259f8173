#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "calibration/groups.h"
#include "config/config.h"
#include "reward/result.h"
#include "stats/columns.h"
#include "stats/folds.h"

// Each function fits one part of a config, to four significant digits. Call them in this order.
namespace libreward {

inline constexpr std::size_t calibration_folds = 5;

// A row for each rollout as it is, and then one for each masked, if it was measured so.
struct Measurements {
  std::vector<std::string> problems;  // Of the rows that are as they are.
  std::vector<Evidence> rows;

  // Those of the rows as they are that have steps.
  std::vector<std::size_t> usable_rows() const;
  // Of all rows, with `topology` taken anew from the config's clusters.
  std::vector<double> rewards(const Config& config) const;
};

double rounded(double value);

// As the paper's Appendix I does, from all 28 features.
void find_clusters(const Measurements& data, Config& config);

void fit_standardisation(const Measurements& data, Config& config);

// The paper's regression, which gives its clusters' weights. Returns the cross-validated R².
std::optional<double> fit_to_alignment(const Measurements& data, Config& config);

// Fits the exponents and the clusters' weights to pairs of a better and a worse rollout. The clusters come
// second and with the length held fixed, since they mostly measure it, and length must not become a term.
class LabelFit {
 public:
  // Chooses the clusters' ridge on `groups`.
  LabelFit(const Measurements& data, std::span<const Group> groups, const Config& config);

  Config fitted_to(std::span<const Group> groups) const;

 private:
  struct Exponent {
    std::string name;
    double usual, least, most;
  };

  std::vector<double> fit_exponents(std::span<const Group> groups) const;
  // The logarithm of the reward under `exponents`, that of the length, and the clusters.
  Columns cluster_predictors(std::span<const double> exponents) const;
  double choose_cluster_ridge(std::span<const Group> groups) const;

  Config config_;
  std::vector<Exponent> exponents_;
  Columns terms_;  // The logarithms of those terms, and then of all others together.
  Column length_;
  Columns clusters_;
  double cluster_ridge_;
};

}  // namespace libreward
