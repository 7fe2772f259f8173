#include "records/result_json.h"

#include <algorithm>
#include <cmath>

#include "base/json.h"
#include "reward/details.h"
#include "reward/verdict.h"
#include "text/utf8.h"

namespace libreward {
namespace {

using Json = nlohmann::ordered_json;

// Real rollouts have under a tenth of this; a policy that loops could otherwise cost gigabytes.
constexpr std::size_t max_written_similarities = std::size_t{1} << 21;

Json by_name(const auto& entries) {
  Json object = Json::object();
  for (const auto& [name, value] : entries) object[std::string(name)] = value;
  return object;
}

// The `start` and `end` of each, in code points.
Json spans_json(std::string_view trace, const auto& spans) {
  std::vector<std::size_t> bytes;
  for (const auto& span : spans) bytes.insert(bytes.end(), {span.start, span.end});
  std::ranges::sort(bytes);
  const std::vector<std::size_t> code_points = code_point_offsets(trace, bytes);
  const auto offset = [&](std::size_t byte) {
    return code_points[std::ranges::lower_bound(bytes, byte) - bytes.begin()];
  };
  Json list = Json::array();
  for (const auto& span : spans) {
    Json& entry = list.emplace_back(Json::object());
    entry["start"] = offset(span.start);
    entry["end"] = offset(span.end);
  }
  return list;
}

void add_steps(std::string_view trace, const Result& result, Json& object) {
  Json steps = spans_json(trace, result.steps);
  Json likely_error = result.likely_error ? steps[*result.likely_error] : Json();
  for (std::size_t i = 0; i < result.steps.size(); ++i) {
    steps[i]["reward"] = result.steps[i].reward;
    if (result.advantage) steps[i]["advantage"] = result.steps[i].advantage;
  }
  object["step_rewards"] = std::move(steps);
  object["likely_error"] = std::move(likely_error);
}

// The serializer writes an infinite death as null.
Json bars_json(const std::vector<Bar>& bars) {
  Json list = Json::array();
  for (const auto [birth, death] : bars) list.push_back({birth, death});
  return list;
}

// Rounded, since they are most of the text and serve for pictures.
Json similarity_rows(const Details& details) {
  if (details.similarities.size() > max_written_similarities) return nullptr;
  Json rows = Json::array();
  for (std::size_t i = 0; i < details.similarities.size(); ++i) {
    if (i % details.gold_steps.size() == 0) rows.push_back(Json::array());
    rows.back().push_back(std::round(details.similarities[i] * 1e3) / 1e3);
  }
  return rows;
}

void add_mathematics(std::string_view trace, const Details& details, Json& object) {
  Json& claims = object["claims"] = spans_json(trace, details.claims);
  for (std::size_t i = 0; i < details.claims.size(); ++i) claims[i]["matched"] = details.claims[i].matched;
  object["missed_claims"] = details.missed_claims;
  Json& checks = object["failed_checks"] = spans_json(trace, details.failed_checks);
  for (std::size_t i = 0; i < details.failed_checks.size(); ++i) {
    checks[i]["corrected"] = details.failed_checks[i].corrected;
  }
}

Json details_json(const Rollout& rollout, const Details& details) {
  const std::string_view trace = rollout.trace;
  Json topology = Json::object();
  for (std::size_t i = 0; i < all_feature_names.size(); ++i) {
    topology[std::string(all_feature_names[i])] = details.topology[i].value_or(0);
  }
  Json graph = Json::object();
  for (std::size_t i = 0; i < graph_feature_names.size(); ++i) {
    graph[std::string(graph_feature_names[i])] = details.graph[i];
  }
  Json pairs = Json::array();
  for (const auto& [step, gold_step] : details.alignment.pairs) {
    pairs.push_back(object_of<Json>(
        {{"step", step}, {"gold_step", gold_step}, {"similarity", details.similarity(step, gold_step)}}));
  }
  Json object = object_of<Json>({{"topology", std::move(topology)},
                                 {"graph", std::move(graph)},
                                 {"h0", bars_json(details.diagrams.h0)},
                                 {"h1", bars_json(details.diagrams.h1)},
                                 {"pairs", std::move(pairs)},
                                 {"trace", trace},
                                 {"gold_steps", details.gold_steps},
                                 {"similarities", similarity_rows(details)}});
  object["problem"] = rollout.problem;
  object["group"] = rollout.group ? Json(*rollout.group) : Json();
  const std::optional<bool> right = is_right(rollout);
  object["outcome"] = right ? Json(rollout.outcome.value_or(*right ? 1 : 0)) : Json();
  add_mathematics(trace, details, object);
  return object;
}

}  // namespace

std::string result_json(const ScoredRecord& scored, bool with_step_rewards) {
  const Result& result = scored.result;
  Json object = object_of<Json>({
      {"id", Json::parse(scored.id_json)},
      {"reward", result.reward},
      {"process_reward", result.process_reward},
      {"steps", result.steps.size()},
      {"alignment",
       object_of<Json>({{"score", result.alignment_score}, {"coverage", result.alignment_coverage}})},
      {"features", by_name(result.features)},
      {"terms", by_name(result.terms)},
      {"flags", by_name(result.flags)},
  });
  if (result.advantage) object["advantage"] = *result.advantage;
  if (with_step_rewards) add_steps(scored.trace, result, object);
  if (result.details) object["details"] = details_json(*scored.rollout, *result.details);
  return object.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace libreward
