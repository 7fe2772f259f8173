#include "records/result_json.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "records/json_text.h"
#include "reward/details.h"
#include "reward/verdict.h"
#include "text/utf8.h"

namespace libreward {
namespace {

// Real rollouts have under a tenth of this; a policy that loops could otherwise cost gigabytes.
constexpr std::size_t max_written_similarities = std::size_t{1} << 21;

// An object for each: its `start` and `end` in code points, and what `describe(span, object)` adds.
JsonText spans_json(std::string_view trace, const auto& spans, const auto& describe) {
  std::vector<std::size_t> bytes;
  for (const auto& span : spans) bytes.insert(bytes.end(), {span.start, span.end});
  std::ranges::sort(bytes);
  const std::vector<std::size_t> code_points = code_point_offsets(trace, bytes);
  const auto offset = [&](std::size_t byte) {
    return code_points[std::ranges::lower_bound(bytes, byte) - bytes.begin()];
  };
  return JsonText::list(spans, [&](const auto& span) {
    JsonText object = JsonText::object({{"start", offset(span.start)}, {"end", offset(span.end)}});
    describe(span, object);
    return object;
  });
}

void add_steps(std::string_view trace, const Result& result, JsonText& object) {
  JsonText likely_error;
  const auto describe = [&](const StepReward& step, JsonText& entry) {
    if (result.likely_error && &step == &result.steps[*result.likely_error]) likely_error = entry;
    entry.add("reward", step.reward);
    if (result.advantage) entry.add("advantage", step.advantage);
  };
  object.add("step_rewards", spans_json(trace, result.steps, describe));
  object.add("likely_error", likely_error);
}

// An infinite death is null.
JsonText bars_json(const std::vector<Bar>& bars) {
  return JsonText::list(
      bars, [](const Bar& bar) { return JsonText::list(std::array<double, 2>{bar.birth, bar.death}); });
}

// Rounded, since they are most of the text and serve for pictures.
JsonText similarity_rows(const Details& details) {
  if (details.similarities.size() > max_written_similarities) return {};
  std::vector<JsonText> rows;
  const std::span all(details.similarities);
  for (std::size_t first = 0; first < all.size(); first += details.gold_steps.size()) {
    rows.push_back(JsonText::list(all.subspan(first, details.gold_steps.size()),
                                  [](double similarity) { return std::round(similarity * 1e3) / 1e3; }));
  }
  return JsonText::list(rows);
}

JsonText details_json(const Rollout& rollout, const Details& details) {
  const std::string_view trace = rollout.trace;
  JsonText topology = JsonText::object({});
  for (std::size_t i = 0; i < all_feature_names.size(); ++i) {
    topology.add(all_feature_names[i], details.topology[i].value_or(0));
  }
  JsonText graph = JsonText::object({});
  for (std::size_t i = 0; i < graph_feature_names.size(); ++i)
    graph.add(graph_feature_names[i], details.graph[i]);
  const auto pair_json = [&](const auto& pair) {
    const auto [step, gold_step] = pair;
    return JsonText::object(
        {{"step", step}, {"gold_step", gold_step}, {"similarity", details.similarity(step, gold_step)}});
  };
  const auto say_matched = [](const auto& claim, JsonText& entry) { entry.add("matched", claim.matched); };
  const auto say_corrected = [](const auto& check, JsonText& entry) {
    entry.add("corrected", check.corrected);
  };
  const std::optional<bool> right = is_right(rollout);
  return JsonText::object(
      {{"topology", topology},
       {"graph", graph},
       {"h0", bars_json(details.diagrams.h0)},
       {"h1", bars_json(details.diagrams.h1)},
       {"pairs", JsonText::list(details.alignment.pairs, pair_json)},
       {"trace", trace},
       {"gold_steps", JsonText::list(details.gold_steps)},
       {"similarities", similarity_rows(details)},
       {"problem", rollout.problem},
       {"group", rollout.group},
       {"outcome", right ? JsonText(rollout.outcome.value_or(*right ? 1 : 0)) : JsonText()},
       {"claims", spans_json(trace, details.claims, say_matched)},
       {"missed_claims", JsonText::list(details.missed_claims)},
       {"failed_checks", spans_json(trace, details.failed_checks, say_corrected)}});
}

}  // namespace

std::string result_json(const ScoredRecord& scored, bool with_step_rewards) {
  const Result& result = scored.result;
  JsonText object = JsonText::object({
      {"id", JsonText::verbatim(scored.id_json)},
      {"reward", result.reward},
      {"process_reward", result.process_reward},
      {"steps", result.steps.size()},
      {"alignment",
       JsonText::object({{"score", result.alignment_score}, {"coverage", result.alignment_coverage}})},
      {"features", JsonText::by_name(result.features)},
      {"terms", JsonText::by_name(result.terms)},
      {"flags", JsonText::by_name(result.flags)},
  });
  if (result.advantage) object.add("advantage", result.advantage);
  if (with_step_rewards) add_steps(scored.trace, result, object);
  if (result.details) object.add("details", details_json(*scored.rollout, *result.details));
  return object.text() + '\n';
}

}  // namespace libreward
