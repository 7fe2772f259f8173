#include "records/preparer.h"

#include "math/judge.h"
#include "records/chat.h"
#include "records/json_text.h"
#include "records/record_fields.h"
#include "text/squeezed.h"

namespace libreward {
namespace {

JsonText outcome_value(std::optional<double> outcome) {
  return outcome == 0 || outcome == 1 ? JsonText(outcome == 1) : JsonText(outcome);
}

// In a record that also has, say, a `generation`, a `response` or `query` may be anything else.
bool has_a_rival_for_trace(const Record& record) {
  return std::ranges::any_of(known_field("trace")->other_names, [&](std::string_view name) {
    return name != "response" && record.fields().find(name) != nullptr;
  });
}

std::string trace_of(const Record& record) {
  if (record.has("trace")) return record.text("trace");
  const nlohmann::json& response = record.fields()["response"];
  const bool has_response = record.has("response") && !response.is_array();
  const bool has_query = record.has("query") && record.has("prompt") && !record.has("response");
  if ((!has_response && !has_query) || (has_a_rival_for_trace(record) && !record.fields().has_dataset_row)) {
    record.location().fail(record.describe_missing("trace"));
  }
  if (has_response) return trace_in_response(record.text("response"));
  const std::string query = record.text("query");
  const std::optional<std::string_view> rest = after_prompt(query, record.text("prompt"));
  if (!rest) record.location().fail("the query does not start with its prompt");
  return trace_in_response(*rest);
}

std::optional<bool> judged(const Rollout& rollout) {
  if (!rollout.answer || is_blank(*rollout.answer)) return std::nullopt;
  return judge(rollout.trace, *rollout.answer);
}

double judged_outcome(const Rollout& rollout, const Location& location) {
  if (const std::optional<bool> right = judged(rollout)) return *right ? 1 : 0;
  location.fail("there is no answer to judge by: give one, or a verifier. `reward check` finds such rows");
}

}  // namespace

Gold gold_of(const Record& record, const GoldTable* table, const Preparation& how) {
  if (table != nullptr && how.must_join) return table->complete(record);
  if (std::optional<Gold> joined = table != nullptr ? table->find(record) : std::nullopt) {
    return *std::move(joined);
  }
  // Either would otherwise change the reward, silently.
  if (!how.gold_free && table == nullptr && record.has_under_another_name("solutions")) {
    record.location().fail(record.describe_missing("solutions"));
  }
  check_problem_is_found(record);
  return read_gold(record);
}

Rollout rollout_of(const Record& record, const GoldTable* table, const Preparation& how) {
  Rollout rollout;
  rollout.place = record.location().text();
  if (record.label("id")) rollout.place += " (id " + shortened(record.json("id")) + ")";
  rollout.trace = trace_of(record);
  Gold gold = gold_of(record, table, how);
  rollout.problem = std::move(gold.problem);
  rollout.solutions = std::move(gold.solutions);
  rollout.group = record.label("group");
  const auto extra_terms = record.numbers("extra_terms");
  rollout.extra_terms = {extra_terms.begin(), extra_terms.end()};
  // Without the answer, a group cannot judge the rollout either.
  if (record.label("outcome") == "abstain") return rollout;
  rollout.answer = std::move(gold.answer);
  rollout.outcome = record.credit("outcome");
  if (how.judge && !rollout.outcome) rollout.outcome = judged_outcome(rollout, record.location());
  return rollout;
}

std::string rollout_json(const std::string& id_json, const Rollout& rollout) {
  JsonText object = JsonText::object({{"id", JsonText::verbatim(id_json)},
                                      {"trace", rollout.trace},
                                      {"problem", rollout.problem},
                                      {"solutions", JsonText::list(rollout.solutions)},
                                      {"answer", rollout.answer},
                                      {"outcome", outcome_value(rollout.outcome)},
                                      {"correct", rollout.outcome ? rollout.outcome == 1 : judged(rollout)}});
  if (rollout.group) object.add("group", rollout.group);
  if (!rollout.extra_terms.empty()) object.add("extra_terms", JsonText::by_name(rollout.extra_terms));
  return object.text();
}

std::string record_json(const Record& record, const std::string& text) {
  JsonText fields = JsonText::object({});
  for (const KnownField& field : known_fields()) {
    const nlohmann::json& value = record.fields()[field.name];
    if (field.in_gold && !value.is_null()) fields.add(field.name, JsonText::verbatim(value.dump()));
  }
  if (const std::optional<std::string> group = record.label("group")) fields.add("group", group);
  return JsonText::object({{"line", record.location().line}, {"text", text}, {"fields", fields}}).text();
}

std::string outcome_json(std::optional<double> outcome) { return outcome_value(outcome).text(); }

}  // namespace libreward
