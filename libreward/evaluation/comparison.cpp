#include "evaluation/comparison.h"

#include "base/json.h"

namespace libreward {

void to_json(nlohmann::ordered_json& json, const Estimate& estimate) {
  json = {{"mean", estimate.mean}, {"low", estimate.low}, {"high", estimate.high}};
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
