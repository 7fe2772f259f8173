#include "records/result_json.h"

#include <nlohmann/json.hpp>

#include "text/utf8.h"

namespace libreward {
namespace {

using Json = nlohmann::ordered_json;

Json by_name(const auto& entries) {
  Json object = Json::object();
  for (const auto& [name, value] : entries) object[std::string(name)] = value;
  return object;
}

Json step_rewards(std::string_view trace, const std::vector<StepReward>& steps) {
  std::vector<std::size_t> bounds;
  for (const StepReward& step : steps) bounds.insert(bounds.end(), {step.start, step.end});
  bounds = code_point_offsets(trace, bounds);
  Json list = Json::array();
  for (std::size_t i = 0; i < steps.size(); ++i) {
    list.push_back({{"start", bounds[2 * i]}, {"end", bounds[2 * i + 1]}, {"reward", steps[i].reward}});
  }
  return list;
}

}  // namespace

std::string result_json(const ScoredRecord& scored, bool with_step_rewards) {
  const Result& result = scored.result;
  Json object = {
      {"id", Json::parse(scored.id_json)},
      {"reward", result.reward},
      {"steps", result.steps.size()},
      {"alignment", {{"score", result.alignment_score}, {"coverage", result.alignment_coverage}}},
      {"features", by_name(result.features)},
      {"terms", by_name(result.terms)},
      {"flags", by_name(result.flags)},
  };
  if (with_step_rewards) object["step_rewards"] = step_rewards(scored.trace, result.steps);
  return object.dump() + '\n';
}

}  // namespace libreward
