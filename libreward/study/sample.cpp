#include "study/sample.h"

#include <algorithm>
#include <cmath>

#include "topology/features.h"

namespace libreward {
namespace {

Predictors without_rows(std::span<const std::string_view> names) {
  return {{names.begin(), names.end()}, Columns(names.size())};
}

}  // namespace

Predictors operator+(Predictors left, const Predictors& right) {
  left.names.insert(left.names.end(), right.names.begin(), right.names.end());
  left.columns.insert(left.columns.end(), right.columns.begin(), right.columns.end());
  return left;
}

Sample::Sample(std::span<const StudyRow* const> rows)
    : topology(without_rows(all_feature_names)),
      graph(without_rows(graph_feature_names)),
      length{{"log_steps"}, Columns(1)} {
  std::vector<std::string> labels;
  Column steps;
  for (const StudyRow* row : rows) {
    score.push_back(row->alignment_score);
    const AllFeatures features = all_features(row->diagrams);
    for (std::size_t i = 0; i < features.size(); ++i) topology.columns[i].push_back(features[i].value_or(0));
    for (std::size_t i = 0; i < graph.columns.size(); ++i) graph.columns[i].push_back(row->graph[i]);
    steps.push_back(static_cast<double>(row->steps));
    length.columns[0].push_back(std::log(steps.back()));
    labels.push_back(row->problem);
    h0.emplace_back(row->diagrams.h0);
    h1.emplace_back(row->diagrams.h1);
  }
  std::ranges::sort(steps);
  median_steps = (steps[(steps.size() - 1) / 2] + steps[steps.size() / 2]) / 2;
  problems = label_ranks(labels);
  folds = folds_by_problem(labels, study_folds);
}

}  // namespace libreward
