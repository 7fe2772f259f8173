#include "evaluation/comparison.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace libreward {

void to_json(nlohmann::ordered_json& json, const Estimate& estimate) {
  json = {{"mean", estimate.mean}, {"low", estimate.low}, {"high", estimate.high}};
}

namespace {

Estimate pooled_auc(const Group& pooled, std::span<const LabelledRollout> rollouts,
                    std::span<const double> scores) {
  std::vector<std::size_t> rows = pooled.members();
  std::ranges::sort(rows, {}, [&](std::size_t row) { return scores[row]; });
  std::vector<std::string> problems;
  std::vector<bool> is_right;
  for (const std::size_t row : rows) {
    problems.push_back(rollouts[row].problem_key);
    is_right.push_back(std::ranges::binary_search(pooled.right, row));
  }
  return bootstrap(problems, [&](std::span<const double> counts) {
    double wins = 0;
    double right = 0;
    double wrong = 0;
    for (std::size_t first = 0, past = 0; first < rows.size(); first = past) {
      double tied_right = 0;
      double tied_wrong = 0;
      for (; past < rows.size() && scores[rows[past]] == scores[rows[first]]; ++past) {
        (is_right[past] ? tied_right : tied_wrong) += counts[past];
      }
      wins += tied_right * (wrong + tied_wrong / 2);
      right += tied_right;
      wrong += tied_wrong;
    }
    return right * wrong > 0 ? wins / (right * wrong) : 0.5;
  });
}

}  // namespace

Estimate estimate_auc(std::span<const Group> groups, std::span<const LabelledRollout> rollouts,
                      std::span<const double> scores) {
  if (groups.front().pooled) return pooled_auc(groups.front(), rollouts, scores);
  std::vector<double> values;
  for (const Group& group : groups) values.push_back(auc(group, scores));
  return bootstrap_mean(values, problem_keys(groups));
}

nlohmann::ordered_json compare(std::span<const Contender> contenders, std::span<const Group> groups,
                               std::span<const double> lengths) {
  auto rows = nlohmann::ordered_json::array();
  if (groups.empty()) return rows;
  const std::vector<std::string> problems = problem_keys(groups);
  const auto over_groups = [&](const auto& measure) {
    std::vector<double> values;
    for (const Group& group : groups) values.push_back(measure(group));
    return bootstrap_mean(values, problems);
  };
  for (const Contender& contender : contenders) {
    nlohmann::ordered_json& row = rows.emplace_back();
    row["name"] = contender.name;
    for (const auto way : {&Contender::plain, &Contender::masked}) {
      const std::string prefix = way == &Contender::masked ? "masked_" : "";
      const std::vector<double>& scores = contender.*way;
      row[prefix + "auc"] = nullptr;
      row[prefix + "lead"] = nullptr;
      if (scores.empty()) continue;
      row[prefix + "auc"] = over_groups([&](const Group& group) { return auc(group, scores); });
      row[prefix + "lead"] = over_groups(
          [&](const Group& group) { return auc(group, contenders.front().*way) - auc(group, scores); });
    }
    row["best_of_n"] = over_groups([&](const Group& group) { return best_is_right(group, contender.plain); });
    row["length_correlation"] =
        over_groups([&](const Group& group) { return rank_correlation(group, contender.plain, lengths); });
  }
  return rows;
}

}  // namespace libreward
