#include "calibration/fitting.h"

#include <charconv>
#include <cmath>
#include <numeric>

#include "calibration/pair_fit.h"
#include "reward/clusters.h"
#include "reward/formula.h"
#include "stats/clustering.h"
#include "stats/regression.h"

namespace libreward {
namespace {

constexpr std::size_t term_count = 3;

double rounded(double value) {
  char digits[32];
  std::from_chars(digits, std::to_chars(digits, std::end(digits), value, std::chars_format::general, 4).ptr,
                  value);
  return value;
}

Columns cluster_columns(std::span<const Evidence> rows, const Config& config) {
  Columns columns(config.clusters.size());
  for (const Evidence& row : rows) {
    for (std::size_t i = 0; const double value : cluster_values(row.features, config))
      columns[i++].push_back(value);
  }
  return columns;
}

// The logarithms of the alignment terms and of the guards' product, then the clusters.
Columns label_predictors(std::span<const Evidence> rows, const Config& config) {
  Columns columns(term_count + 1);
  for (Evidence row : rows) {
    row.terms.resize(std::max(row.terms.size(), term_count), {"", 1});
    for (std::size_t i = 0; i < term_count; ++i) columns[i].push_back(std::log(row.terms[i].value));
    double guards = 0;
    for (const Term& term : weigh(std::span(row.terms).subspan(term_count), config))
      guards += term.name == "topology" ? 0 : std::log(term.value);
    columns.back().push_back(guards);
  }
  for (Column& column : cluster_columns(rows, config)) columns.push_back(std::move(column));
  return columns;
}

// Each group as it is and again masked: on the answers alone, the fit would rediscover the verifier.
std::vector<Group> both_ways(std::span<const Group> groups, const Measurements& data) {
  std::vector<Group> all;
  for (Group group : groups) {
    for (auto* side : {&group.right, &group.wrong}) {
      std::erase_if(*side,
                    [&](std::size_t row) { return data.plain[row].empty || !data.plain[row].has_reference; });
    }
    all.push_back(group);
    for (auto* side : {&group.right, &group.wrong}) {
      for (std::size_t& row : *side) row += data.plain.size();
    }
    all.push_back(group);
  }
  return mixed_only(all);
}

std::vector<Prior> priors(std::size_t predictors, double cluster_strength) {
  constexpr double mild = 0.02;
  std::vector<Prior> list(term_count, {1, mild});
  list.push_back({0, mild});
  list.resize(predictors, {0, cluster_strength});
  return list;
}

// The strongest ridge whose held-out loss is within a standard error of the best. Topology moves with every
// edit of a trace, so a weight that the data does not bear out is only noise to exploit.
double cluster_strength(const Columns& predictors, std::span<const Group> groups) {
  constexpr std::array strengths = {30.0, 10.0, 3.0, 1.0, 0.3, 0.1};
  const std::vector<Fold> folds = folds_by_problem(problem_keys(groups), calibration_folds);
  Columns losses(strengths.size(), Column(groups.size()));
  for (std::size_t s = 0; s < strengths.size(); ++s) {
    for (const Fold& fold : folds) {
      const std::vector<double> weights =
          fit_pairs(predictors, take_groups(groups, fold.train), priors(predictors.size(), strengths[s]));
      for (const std::size_t index : fold.test)
        losses[s][index] = pair_loss(predictors, groups.subspan(index, 1), weights);
    }
  }
  const Column best = std::ranges::min(losses, {}, [](const Column& loss) { return moments(loss).mean; });
  for (std::size_t s = 0; s + 1 < strengths.size(); ++s) {
    std::ranges::transform(losses[s], best, losses[s].begin(), std::minus());
    const auto [excess, deviation] = moments(losses[s]);
    // A group and its masked twin are hardly two observations.
    if (excess <= deviation / std::sqrt(static_cast<double>(groups.size()) / 2)) return strengths[s];
  }
  return strengths.back();
}

}  // namespace

std::vector<std::size_t> Measurements::usable_rows() const {
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < plain.size(); ++row) {
    if (!plain[row].empty && plain[row].has_reference) rows.push_back(row);
  }
  return rows;
}

void find_clusters(const Measurements& data, Config& config) {
  Columns features(all_feature_names.size());
  for (const std::size_t row : data.usable_rows()) {
    for (std::size_t i = 0; i < features.size(); ++i)
      features[i].push_back(data.plain[row].features[i].value_or(0));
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
        const std::optional<double> value = data.plain[row].features[member];
        if (value || config.formula == FormulaName::paper) values.push_back(value.value_or(0));
      }
      const auto [mean, deviation] = values.empty() ? Moments{} : moments(values);
      config.features[member] = {rounded(mean), deviation > 1e-9 ? rounded(deviation) : 1};
    }
  }
}

std::optional<double> fit_to_alignment(const Measurements& data, Config& config) {
  const std::vector<std::size_t> rows = data.usable_rows();
  const Columns predictors = take_rows(cluster_columns(data.plain, config), rows);
  Column scores;
  std::vector<std::string> problems;
  for (const std::size_t row : rows) {
    scores.push_back(data.plain[row].alignment_score);
    problems.push_back(data.problems[row]);
  }
  const std::vector<Coefficient> fitted = regress(predictors, scores).coefficients;
  config.mean_alignment = rounded(std::clamp(fitted[0].value, -1.0, 1.0));
  for (std::size_t i = 0; i < config.clusters.size(); ++i) {
    FeatureCluster& cluster = config.clusters[i];
    (config.formula == FormulaName::paper ? cluster.weight : cluster.gold_free_weight) =
        rounded(fitted[i + 1].value);
  }
  return cross_validated_r2(predictors, scores, folds_by_problem(problems, calibration_folds));
}

void fit_to_labels(const Measurements& data, std::span<const Group> groups, Config& config) {
  std::vector<Evidence> rows = data.plain;
  rows.insert(rows.end(), data.masked.begin(), data.masked.end());
  const Columns predictors = label_predictors(rows, config);
  const std::vector<Group> pairs = both_ways(groups, data);
  if (pairs.empty()) return;
  std::vector<double> weights =
      fit_pairs(predictors, pairs, priors(predictors.size(), cluster_strength(predictors, pairs)));

  // The data sets the proportions. The total stays 3 and no term drops out, so the guards keep their force.
  const std::span exponents = std::span(weights).first(term_count);
  for (double& exponent : exponents) exponent = std::max(exponent, 0.25);
  const double scale = term_count / std::reduce(exponents.begin(), exponents.end());
  for (std::size_t i = 0; i < term_count; ++i)
    config.exponents[std::string(term_table()[i].name)] = rounded(scale * exponents[i]);
  for (std::size_t i = 0; i < config.clusters.size(); ++i)
    config.clusters[i].weight = rounded(scale * weights[term_count + 1 + i]);
}

}  // namespace libreward
