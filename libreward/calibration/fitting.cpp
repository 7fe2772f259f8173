#include "calibration/fitting.h"

#include <charconv>
#include <cmath>
#include <set>

#include "calibration/pair_fit.h"
#include "reward/clusters.h"
#include "reward/formula.h"
#include "stats/clustering.h"
#include "stats/regression.h"

namespace libreward {
namespace {

// Towards the table's exponents, in units of the mean loss of a pair.
constexpr double exponent_ridge = 0.002;
// A fitted exponent stays this near the table's, so that the guards keep their force and no check drops out.
constexpr double least_share = 0.5;
constexpr double most_share = 2;
constexpr double most_extra_exponent = 10;

Columns cluster_columns(std::span<const Evidence> rows, const Config& config) {
  Columns columns(config.clusters.size());
  for (const Evidence& row : rows) {
    for (std::size_t i = 0; const double value : cluster_values(row.features, config))
      columns[i++].push_back(value);
  }
  return columns;
}

std::vector<double> fit_clusters(const Columns& predictors, std::span<const Group> groups, double ridge) {
  std::vector<Prior> priors = {{1, exponent_ridge}, {0, exponent_ridge}};
  priors.resize(predictors.size(), {0, ridge});
  return fit_pairs(predictors, groups, priors);
}

Column log_column(std::span<const Evidence> rows, const std::string& name) {
  Column column;
  for (const Evidence& row : rows) {
    const auto term = std::ranges::find(row.terms, name, &Term::name);
    column.push_back(term != row.terms.end() ? std::log(term->value) : 0);
  }
  return column;
}

}  // namespace

double rounded(double value) {
  char digits[32];
  std::from_chars(digits, std::to_chars(digits, std::end(digits), value, std::chars_format::general, 4).ptr,
                  value);
  return value;
}

std::vector<std::size_t> Measurements::usable_rows() const {
  std::vector<std::size_t> usable;
  for (std::size_t row = 0; row < problems.size(); ++row) {
    if (!rows[row].empty) usable.push_back(row);
  }
  return usable;
}

std::vector<double> Measurements::rewards(const Config& config) const {
  std::vector<double> values;
  for (const Evidence& row : rows) {
    Evidence weighed;
    weighed.empty = row.empty;
    weighed.terms = row.terms;
    for (Term& term : weighed.terms) {
      if (term.name == "topology") term.value = topology_factor(row.features, config);
    }
    values.push_back(process_reward(weighed, config));
  }
  return values;
}

void find_clusters(const Measurements& data, Config& config) {
  Columns features(all_feature_names.size());
  for (const std::size_t row : data.usable_rows()) {
    for (std::size_t i = 0; i < features.size(); ++i)
      features[i].push_back(data.rows[row].features[i].value_or(0));
  }
  config.clusters.clear();
  for (const Cluster& members : best_partition(features).clusters) {
    config.clusters.push_back({"found" + std::to_string(config.clusters.size() + 1), members});
  }
}

void fit_standardisation(const Measurements& data, Config& config) {
  for (const FeatureCluster& cluster : config.clusters) {
    for (const std::size_t member : cluster.features) {
      Column values;
      for (const std::size_t row : data.usable_rows()) {
        const std::optional<double> value = data.rows[row].features[member];
        if (const auto counted = value ? value : formula_of(config).undefined_feature)
          values.push_back(*counted);
      }
      const auto [mean, deviation] = values.empty() ? Moments{} : moments(values);
      config.features[member] = {rounded(mean), deviation > 1e-9 ? rounded(deviation) : 1};
    }
  }
}

std::optional<double> fit_to_alignment(const Measurements& data, Config& config) {
  const std::vector<std::size_t> rows = data.usable_rows();
  const Columns predictors = take_rows(cluster_columns(data.rows, config), rows);
  Column scores;
  std::vector<std::string> problems;
  for (const std::size_t row : rows) {
    scores.push_back(data.rows[row].alignment_score);
    problems.push_back(data.problems[row]);
  }
  const std::vector<Coefficient> fitted = regress(predictors, scores).coefficients;
  for (std::size_t i = 0; i < config.clusters.size(); ++i)
    config.clusters[i].weight = rounded(fitted[i + 1].value);
  return cross_validated_r2(predictors, scores, folds_by_problem(problems, calibration_folds));
}

LabelFit::LabelFit(const Measurements& data, std::span<const Group> groups, const Config& config)
    : config_(config) {
  Column guards(data.rows.size());
  for (const TermDefinition& term : formula_of(config).terms) {
    const std::string name(term.name);
    const double exponent = config.exponents.at(name);
    // One that the user has switched off stays off.
    if (term.kind == TermKind::fitted && exponent > 0) {
      exponents_.push_back({name, term.exponent, least_share * term.exponent, most_share * term.exponent});
    } else if (name != "topology") {
      std::ranges::transform(guards, log_column(data.rows, name), guards.begin(),
                             [&](double sum, double value) { return sum + exponent * value; });
    }
  }
  std::set<std::string> extra_names;
  for (const Evidence& row : data.rows) {
    for (const Term& term : row.terms) {
      const auto given = config.exponents.find(term.name);
      if (!is_built_in_term(term.name) && (given == config.exponents.end() || given->second > 0))
        extra_names.insert(term.name);
    }
  }
  for (const std::string& name : extra_names) exponents_.push_back({name, 0, 0, most_extra_exponent});

  for (const Exponent& exponent : exponents_) terms_.push_back(log_column(data.rows, exponent.name));
  terms_.push_back(std::move(guards));
  for (const Evidence& row : data.rows) length_.push_back(std::log1p(static_cast<double>(row.bytes)));
  clusters_ = cluster_columns(data.rows, config);
  cluster_ridge_ = choose_cluster_ridge(groups);
}

std::vector<double> LabelFit::fit_exponents(std::span<const Group> groups) const {
  std::vector<Prior> priors;
  priors.reserve(terms_.size());
  for (const Exponent& exponent : exponents_) priors.push_back({exponent.usual, exponent_ridge});
  priors.push_back({0, exponent_ridge});
  std::vector<double> weights = fit_pairs(terms_, groups, priors);
  for (std::size_t i = 0; i < exponents_.size(); ++i)
    weights[i] = std::clamp(weights[i], exponents_[i].least, exponents_[i].most);
  return weights;
}

Columns LabelFit::cluster_predictors(std::span<const double> exponents) const {
  Columns predictors = {Column(length_.size()), length_};
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    for (std::size_t row = 0; row < length_.size(); ++row)
      predictors[0][row] += exponents[i] * terms_[i][row];
  }
  predictors.insert(predictors.end(), clusters_.begin(), clusters_.end());
  return predictors;
}

// The strongest ridge whose held-out loss is within a standard error of the best. Topology moves with every
// edit of a trace, so a weight that the data does not bear out is only noise to exploit.
double LabelFit::choose_cluster_ridge(std::span<const Group> groups) const {
  constexpr std::array ridges = {30.0, 3.0, 0.3, 0.03};
  const std::vector<Fold> folds = folds_by_problem(problem_keys(groups), calibration_folds);
  const Columns predictors = cluster_predictors(fit_exponents(groups));
  Columns losses(ridges.size(), Column(groups.size()));
  for (std::size_t r = 0; r < ridges.size(); ++r) {
    for (const Fold& fold : folds) {
      const std::vector<double> fitted = fit_clusters(predictors, take_groups(groups, fold.train), ridges[r]);
      for (const std::size_t index : fold.test) {
        losses[r][index] = groups[index].weight * pair_loss(predictors, groups.subspan(index, 1), fitted);
      }
    }
  }
  const Column best = std::ranges::min(losses, {}, [](const Column& loss) { return moments(loss).mean; });
  for (std::size_t r = 0; r + 1 < ridges.size(); ++r) {
    std::ranges::transform(losses[r], best, losses[r].begin(), std::minus());
    const auto [excess, deviation] = moments(losses[r]);
    if (excess <= deviation / std::sqrt(static_cast<double>(groups.size()))) return ridges[r];
  }
  return ridges.back();
}

Config LabelFit::fitted_to(std::span<const Group> groups) const {
  Config config = config_;
  const std::vector<double> exponents = fit_exponents(groups);
  for (std::size_t i = 0; i < exponents_.size(); ++i)
    config.exponents[exponents_[i].name] = rounded(exponents[i]);
  const std::vector<double> weights = fit_clusters(cluster_predictors(exponents), groups, cluster_ridge_);
  for (std::size_t i = 0; i < config.clusters.size(); ++i)
    config.clusters[i].weight = rounded(weights[2 + i]);
  return config;
}

}  // namespace libreward
