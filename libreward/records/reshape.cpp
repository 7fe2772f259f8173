#include "records/reshape.h"

#include <algorithm>
#include <map>

#include "records/record_fields.h"

namespace libreward {
namespace {

using Json = nlohmann::json;

void append_paragraph(std::string& text, const std::string& paragraph) {
  if (!text.empty() && !paragraph.empty()) text += "\n\n";
  text += paragraph;
}

// The text under the first of `keys` that has any. A list of parts counts for the text in them.
std::string text_under(const Json& object, std::initializer_list<const char*> keys) {
  std::string text;
  for (const char* key : keys) {
    if (!text.empty() || !object.contains(key)) continue;
    const Json& value = object[key];
    if (value.is_string()) text = value.get<std::string>();
    if (!value.is_array()) continue;
    for (const Json& part : value) append_paragraph(text, text_under(part, {"text"}));
  }
  return text;
}

std::string role_of(const Json& message) { return text_under(message, {"role", "from"}); }
bool is_from_user(const Json& message) { return role_of(message) == "user" || role_of(message) == "human"; }
bool is_from_policy(const Json& message) {
  return role_of(message) == "assistant" || role_of(message) == "gpt";
}

bool is_chat(const Json& value) {
  return value.is_array() && !value.empty() &&
         std::ranges::none_of(value, [](const Json& message) { return role_of(message).empty(); });
}

std::string users_text(const Json& messages) {
  std::string text;
  for (const Json& message : messages) {
    if (is_from_user(message)) append_paragraph(text, text_under(message, {"content", "value"}));
  }
  return text;
}

// All turns of a completion. A whole conversation counts from its last question, as worked examples precede.
std::string policys_text(const Json& messages) {
  std::string text;
  bool new_question = false;
  for (const Json& message : messages) {
    new_question = new_question || (is_from_user(message) && !is_from_policy(messages.front()));
    if (!is_from_policy(message)) continue;
    if (std::exchange(new_question, false)) text.clear();
    // With the tags that the trainer's parser took off, so that parsing changes no reward.
    const std::string reasoning = text_under(message, {"reasoning_content", "thinking", "reasoning"});
    if (!reasoning.empty()) append_paragraph(text, "<think>\n" + reasoning + "\n</think>");
    append_paragraph(text, text_under(message, {"content", "value"}));
  }
  return text;
}

// Returns the source of `trace`.
std::string rename(Record::Fields& fields, RecordKind kind, FieldMap& map) {
  std::map<std::string, Json> renamed;
  std::string trace_source = "trace";
  for (FieldMap::Entry& entry : map.entries) {
    if (kind == RecordKind::gold && !entry.field->in_gold) continue;
    const Json* value = fields.find(entry.source);
    if (value == nullptr && !entry.source.empty()) continue;
    entry.used = true;
    const std::string name(entry.field->name);
    if (!renamed.try_emplace(name, value != nullptr ? *value : Json()).second) continue;
    if (name == "trace") trace_source = entry.source;
    if (name == "trace" || name == "traces" || name == "steps") fields.object.erase(entry.source);
  }
  if (renamed.contains("steps") || renamed.contains("traces")) fields.object.erase("trace");
  for (auto& [name, value] : renamed) fields.object[name] = std::move(value);
  return trace_source;
}

// A list of texts may be one trace's steps or several traces, and only a telling name says which.
void resolve_list(Record& record, const std::string& source) {
  Json& object = record.fields().object;
  const auto is_name_of = [&](std::string_view field) {
    return std::ranges::count(known_field(field)->other_names, source) > 0;
  };
  const bool steps = source.ends_with("steps");
  if (!steps && !is_name_of("trace") && !is_name_of("traces")) {
    record.location().fail("`" + source + "` is a list: use --field steps=" + source +
                           " if it holds one trace's steps, or --field traces=" + source +
                           " if it holds several traces");
  }
  Json list = std::move(object["trace"]);
  object.erase("trace");
  object[steps ? "steps" : "traces"] = std::move(list);
}

std::vector<Record> one_per_trace(Record& record) {
  Json& object = record.fields().object;
  const Json traces = std::move(object["traces"]);
  if (!traces.is_array()) record.location().fail("`traces` must be a list");
  // Only what is read is copied, so that a record's other lists do not multiply.
  Json shared = Json::object();
  for (const KnownField& field : known_fields()) {
    if (const Json* value = record.fields().find(field.name)) shared[std::string(field.name)] = *value;
  }
  for (const auto& item : object.items()) shared.emplace(item.key(), nullptr);
  if (traces.size() > max_record_bytes / shared.dump().size()) {
    record.location().fail("`traces` is too long for the size of the fields that they share");
  }
  std::vector<Record> records;
  for (std::size_t i = 0; i < traces.size(); ++i) {
    Record::Fields one{shared, true};
    one.object["trace"] = traces[i];
    for (const std::string name : {"outcome", "correct", "model", "rm_score"}) {
      const Json& values = record.fields()[name.c_str()];
      if (!values.is_array()) continue;
      if (values.size() != traces.size()) record.location().fail("`" + name + "` needs one value per trace");
      one.object[name] = values[i];
    }
    records.emplace_back(std::make_unique<Record::Fields>(std::move(one)), record.location());
  }
  return records;
}

void flatten(Record& record) {
  Record::Fields& fields = record.fields();
  Json& object = fields.object;
  if (!record.has("trace") && is_chat(fields["messages"])) object["trace"] = Json(fields["messages"]);
  if (!record.has("trace") && fields["steps"].is_array()) {
    std::string trace;
    for (const std::string& step : record.texts("steps")) append_paragraph(trace, step);
    object["trace"] = std::move(trace);
  }
  if (!record.has("prompt") && is_chat(fields["trace"])) object["prompt"] = Json(fields["trace"]);
  for (const char* name : {"trace", "response", "solutions"}) {
    if (is_chat(fields[name])) object[name] = policys_text(fields[name]);
  }
  for (const char* name : {"prompt", "problem"}) {
    if (is_chat(fields[name])) object[name] = users_text(fields[name]);
  }
  // Token ids, say. A prompt is only a stand-in for the problem, so it is no error.
  if (!fields["prompt"].is_string()) object.erase("prompt");
}

}  // namespace

std::vector<Record> reshape(Record record, RecordKind kind, FieldMap* map) {
  std::vector<Record> records;
  const bool may_split = map != nullptr && kind == RecordKind::rollout;
  record.fields().is_mapped = map != nullptr;
  const std::string trace_source = map != nullptr ? rename(record.fields(), kind, *map) : "";
  if (const Json& trace = record.fields()["trace"]; may_split && trace.is_array() && !is_chat(trace)) {
    resolve_list(record, trace_source);
  }
  if (may_split && !record.has("trace") && record.has("traces")) {
    records = one_per_trace(record);
  } else {
    records.push_back(std::move(record));
  }
  std::ranges::for_each(records, flatten);
  return records;
}

}  // namespace libreward
