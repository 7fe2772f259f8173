#include "study/study.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "stats/clustering.h"
#include "stats/regression.h"
#include "study/paper_clusters.h"
#include "study/profile.h"
#include "study/sample.h"

namespace libreward {
namespace {

using Json = nlohmann::ordered_json;

// With up to 33 predictors, R² on fewer rollouts is mostly chance.
constexpr std::size_t min_rollouts_for_mean = 100;

Json or_null(std::optional<double> value) { return value ? Json(*value) : Json(); }

Json quality_of(const Regression& fit, const Columns& predictors, const Column& target,
                const Sample& sample) {
  return {{"r2", or_null(fit.r2)},
          {"adjusted_r2", or_null(fit.adjusted_r2)},
          {"cross_validated_r2", or_null(cross_validated_r2(predictors, target, sample.folds))}};
}

// A row of Table 1.
Json feature_set_fits(const Sample& sample) {
  const auto quality = [&](const Predictors& predictors) {
    return quality_of(regress(predictors.columns, sample.score), predictors.columns, sample.score, sample);
  };
  const Predictors both = sample.graph + sample.topology;
  return {{"graph", quality(sample.graph)},
          {"topology", quality(sample.topology)},
          {"both", quality(both)},
          {"length", quality(sample.length)},
          {"graph_and_length", quality(sample.graph + sample.length)},
          {"topology_and_length", quality(sample.topology + sample.length)},
          {"both_and_length", quality(both + sample.length)}};
}

// What the graph features add to topology alone, in percent.
Json graph_gain(const Json& fits) {
  Json gain;
  for (const char* measure : {"r2", "adjusted_r2"}) {
    const Json& before = fits["topology"][measure];
    const Json& after = fits["both"][measure];
    const bool defined = before.is_number() && after.is_number() && before > 0;
    gain[measure] = defined ? Json(100 * (after.get<double>() / before.get<double>() - 1)) : Json();
  }
  return gain;
}

Json curve_json(const MeanCurve& curve) {
  return {{"mean", curve.mean},
          {"deviation", curve.deviation},
          {"peak", curve.peak},
          {"centroid", curve.centroid}};
}

Json profile_json(const Sample& sample) {
  const Profile h0 = mean_profile(sample.h0);
  const Profile h1 = mean_profile(sample.h1);
  return {{"spacing", profile_spacing},
          {"betti", {{"h0", curve_json(h0.betti)}, {"h1", curve_json(h1.betti)}}},
          {"landscape", {{"h0", curve_json(h0.landscape)}, {"h1", curve_json(h1.landscape)}}}};
}

Json summary(const std::string& name, const Sample& sample) {
  const Json fits = feature_set_fits(sample);
  return {{"name", name},
          {"rollouts", sample.score.size()},
          {"problems", std::ranges::max(sample.problems) + 1},
          {"median_steps", sample.median_steps},
          {"fits", fits},
          {"graph_gain", graph_gain(fits)},
          // The serializer writes an infinite factor as null.
          {"variance_inflation", variance_inflation(sample.topology.columns)},
          {"correlations", correlations(sample.topology.columns)},
          {"profile", profile_json(sample)}};
}

// The mean row of Table 1. A cell is null if it is for any model.
Json mean_over(const Json& models) {
  Json names = Json::array();
  std::vector<Json> rows;
  for (const Json& model : models) {
    if (model["rollouts"] < min_rollouts_for_mean) continue;
    names.push_back(model["name"]);
    rows.push_back(Json{{"fits", model["fits"]}, {"graph_gain", model["graph_gain"]}}.flatten());
  }
  if (rows.empty()) return nullptr;
  Json cells;
  for (const auto& cell : rows.front().items()) {
    Column values;
    for (const Json& row : rows) {
      if (row[cell.key()].is_number()) values.push_back(row[cell.key()]);
    }
    cells[cell.key()] = values.size() == rows.size() ? Json(moments(values).mean) : Json();
  }
  Json mean = cells.unflatten();
  mean["models"] = names;
  mean["min_rollouts"] = min_rollouts_for_mean;
  return mean;
}

Json uncertainty_json(const std::optional<Uncertainty>& uncertainty) {
  if (!uncertainty) return nullptr;
  return {{"standard_error", uncertainty->standard_error}, {"p_value", uncertainty->p_value}};
}

Json regression_json(const Predictors& predictors, const Column& target, const Sample& sample) {
  const Regression fit = regress(predictors.columns, target, sample.problems);
  Json table = quality_of(fit, predictors.columns, target, sample);
  table.update(Json{{"residual_error", or_null(fit.residual_error)},
                    {"f_statistic", or_null(fit.f_statistic)},
                    {"f_p_value", or_null(fit.f_p_value)},
                    {"model_freedom", fit.model_freedom},
                    {"residual_freedom", fit.residual_freedom}});
  for (std::size_t i = 0; i < fit.coefficients.size(); ++i) {
    const Coefficient& coefficient = fit.coefficients[i];
    table["coefficients"][i == 0 ? "intercept" : predictors.names[i - 1]] = {
        {"value", coefficient.value},
        {"identified", coefficient.identified},
        {"classical", uncertainty_json(coefficient.classical)},
        {"by_problem", uncertainty_json(coefficient.clustered)}};
  }
  return table;
}

Predictors cluster_predictors(const std::vector<Cluster>& clusters, const Sample& sample) {
  Predictors predictors{{}, representatives(sample.topology.columns, clusters)};
  for (std::size_t i = 1; i <= clusters.size(); ++i) {
    predictors.names.emplace_back("c") += std::to_string(i);
  }
  return predictors;
}

// Tables 6 to 8.
Json score_regressions(const std::vector<Cluster>& clusters, const Sample& sample) {
  const auto both_ways = [&](const Predictors& predictors) -> Json {
    return {{"alone", regression_json(predictors, sample.score, sample)},
            {"with_length", regression_json(predictors + sample.length, sample.score, sample)}};
  };
  return {{"clusters", both_ways(cluster_predictors(clusters, sample))},
          {"paper_clusters", both_ways(cluster_predictors(paper_clusters(), sample))},
          {"topology", both_ways(sample.topology)},
          {"graph", both_ways(sample.graph)}};
}

// Table 9, which leaves out the one feature that is an indicator.
Json graph_regressions(const Sample& sample) {
  Json tables;
  for (std::size_t i = 0; i < sample.graph.names.size(); ++i) {
    const std::string& name = sample.graph.names[i];
    if (name != "has_loop") tables[name] = regression_json(sample.topology, sample.graph.columns[i], sample);
  }
  return tables;
}

Json member_names(const std::vector<Cluster>& clusters, const Sample& sample) {
  Json lists = Json::array();
  for (const Cluster& cluster : clusters) {
    Json& list = lists.emplace_back();
    for (const std::size_t member : cluster) list.push_back(sample.topology.names[member]);
  }
  return lists;
}

Json partitions_json(const Sample& sample) {
  Json list;
  for (const auto& [clusters, silhouette] : partitions(sample.topology.columns)) {
    list.push_back({{"silhouette", silhouette}, {"clusters", member_names(clusters, sample)}});
  }
  return list;
}

}  // namespace

std::string study_json(std::span<const StudyRow> rows, const Provenance& provenance) {
  std::vector<const StudyRow*> all;
  std::map<std::string, std::vector<const StudyRow*>> by_model;
  for (const StudyRow& row : rows) {
    all.push_back(&row);
    by_model[row.model].push_back(&row);
  }
  Json models;
  for (const auto& [name, rows] : by_model) models.push_back(summary(name, Sample(rows)));
  const Sample pooled(all);
  const std::vector<Cluster> clusters = best_partition(pooled.topology.columns).clusters;

  const Json study = {{"format", "libreward-study"},
                      {"version", study_version},
                      {"settings", provenance.settings},
                      {"left_out", provenance.left_out},
                      {"folds", pooled.folds.size()},
                      {"features", pooled.topology.names},
                      {"clusters", member_names(clusters, pooled)},
                      {"paper_clusters", member_names(paper_clusters(), pooled)},
                      {"partitions", partitions_json(pooled)},
                      {"score_regressions", score_regressions(clusters, pooled)},
                      {"graph_regressions", graph_regressions(pooled)},
                      {"mean", mean_over(models)},
                      {"pooled", summary("all models", pooled)},
                      {"models", models}};
  // A model's path, among the settings, can be any bytes.
  return study.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace libreward
