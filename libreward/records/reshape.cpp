#include "records/reshape.h"

#include <algorithm>
#include <map>

#include "records/json_text.h"
#include "records/messages.h"
#include "records/record_fields.h"

namespace libreward {
namespace {

using Json = nlohmann::json;

// Returns the source of `trace`.
std::string rename(Record::Fields& fields, RecordKind kind, FieldMap& map) {
  std::map<std::string, const Json*> renamed;
  std::string trace_source = "trace";
  for (FieldMap::Entry& entry : map.entries) {
    if (kind == RecordKind::gold && !entry.field->in_gold) continue;
    const Json* value = fields.find(entry.source);
    if (value == nullptr && !entry.source.empty()) continue;
    entry.used = true;
    const std::string name(entry.field->name);
    if (!renamed.try_emplace(name, value != nullptr ? value : &Record::Fields::null()).second) continue;
    fields.sources.push_back(entry.source);
    if (name == "trace") trace_source = entry.source;
    if (name == "trace" || name == "traces" || name == "steps") fields.members.erase(entry.source);
  }
  if (renamed.contains("steps") || renamed.contains("traces")) fields.members.erase("trace");
  for (const auto& [name, value] : renamed) fields.members[name] = value;
  return trace_source;
}

// As in the header of a spreadsheet. `Group` and `Model` are often a dataset's subject, so such names count
// only beside a trace whose name has capitals too.
void read_names_in_any_case(Record::Fields& fields) {
  const bool is_in_capitals = std::ranges::any_of(fields.members, [&](const auto& member) {
    return lower_case(member.first) == "trace" && !fields.members.contains("trace");
  });
  for (const auto& [given, value] : fields.members) {
    const std::string name = lower_case(given);
    const KnownField* field = name != given ? known_field(name) : nullptr;
    if (field != nullptr && (is_in_capitals || field->in_gold || name == "outcome" || name == "correct")) {
      fields.members.emplace(name, value);
    }
  }
}

// A dataset's row supplies what the trainer did not. Its own `outcome`, `group` or `response` belong to no
// rollout of this run, so they count only if the map names them.
void merge_dataset_row(Record::Fields& fields, FieldMap* map) {
  Record::Fields row;
  row.add_members_of(fields["dataset_row"]);
  fields.members.erase("dataset_row");
  if (map != nullptr) rename(row, RecordKind::rollout, *map);
  read_names_in_any_case(row);
  const auto is_mapped = [&](const KnownField* field) {
    return map != nullptr && std::ranges::count(map->entries, field, &FieldMap::Entry::field) > 0;
  };
  for (const auto& [name, value] : row.members) {
    const KnownField* field = known_field(name);
    const bool is_of_a_rollout = field != nullptr
                                     ? !field->in_gold && !is_mapped(field)
                                     : name == "response" || name == "query" || name == "messages";
    if (!is_of_a_rollout && fields[name].is_null()) fields.members[name] = value;
  }
  fields.sources = std::move(row.sources);
  fields.has_dataset_row = true;
}

// A list of texts may be one trace's steps or several traces, and only a telling name says which.
void resolve_list(Record& record, const std::string& source) {
  const auto is_name_of = [&](std::string_view field) {
    return std::ranges::count(known_field(field)->other_names, source) > 0;
  };
  const bool steps = source.ends_with("steps");
  if (!steps && !is_name_of("trace") && !is_name_of("traces")) {
    record.location().fail("`" + source + "` is a list: use --field steps=" + source +
                           " if it holds one trace's steps, or --field traces=" + source +
                           " if it holds several traces");
  }
  Record::Fields& fields = record.fields();
  fields.members[steps ? "steps" : "traces"] = &fields["trace"];
  fields.members.erase("trace");
}

// What all of a record's traces have in common. Other fields keep only their names, for messages.
Record::Fields shared_by_traces(const Record& record) {
  Record::Fields shared = record.fields();
  std::size_t bytes = 1;
  for (auto& [name, value] : shared.members) {
    if (name == "traces" || known_field(name) == nullptr) value = &Record::Fields::null();
    bytes += name.size() + value->dump().size();
  }
  // Each rollout gets a copy of the gold.
  if (record.fields()["traces"].size() > max_record_bytes / bytes) {
    record.location().fail("`traces` is too long for the size of the fields that they share");
  }
  return shared;
}

std::vector<Record> one_per_trace(const Record& record) {
  const Json& traces = record.fields()["traces"];
  if (!traces.is_array()) record.location().fail("`traces` must be a list");
  const Record::Fields shared = shared_by_traces(record);
  std::vector<Record> records;
  for (std::size_t i = 0; i < traces.size(); ++i) {
    auto one = std::make_unique<Record::Fields>(shared);
    one->members["trace"] = &traces[i];
    const auto own_value = [&](const Json& values, const std::string& name) {
      if (!values.is_array()) return &values;
      if (values.size() != traces.size()) record.location().fail("`" + name + "` needs one value per trace");
      return &values[i];
    };
    for (const char* name :
         {"outcome", "correct", "model", "rm_score", "first_error", "group", "extra_terms"}) {
      if (record.has(name)) one->members[name] = own_value(shared[name], name);
    }
    if (shared["extra_terms"].is_object()) {
      std::map<std::string, JsonText> terms;
      for (const auto& term : shared["extra_terms"].items()) {
        terms[term.key()] = JsonText::verbatim(own_value(term.value(), term.key())->dump());
      }
      one->set("extra_terms", parse_json(JsonText::by_name(terms).text()));
    }
    records.emplace_back(std::move(one), record.location());
  }
  return records;
}

void flatten(Record& record) {
  Record::Fields& fields = record.fields();
  // These are part of verl's format, and mean nothing else anywhere.
  for (const auto& [name, source] :
       {std::pair("answer", "reward_model.ground_truth"), std::pair("problem", "extra_info.question")}) {
    const Json* value = fields.find(source);
    if (value != nullptr && !record.has(name)) fields.members[name] = value;
  }
  if (!record.has("trace") && is_chat(fields["messages"])) fields.members["trace"] = &fields["messages"];
  if (!record.has("trace") && fields["steps"].is_array()) {
    std::string trace;
    for (const std::string& step : record.texts("steps")) append_paragraph(trace, step);
    fields.set_text("trace", std::move(trace));
  }
  if (is_chat(fields["problem"]))
    fields.set_text("problem", question_text(fields["problem"], "", Chat::prompt));
  const std::string problem = fields["problem"].is_string() ? fields["problem"].get<std::string>() : "";
  if (is_chat(fields["prompt"]))
    fields.set_text("prompt", question_text(fields["prompt"], problem, Chat::prompt));
  if (!record.has("prompt") && is_chat(fields["trace"])) {
    fields.set_text("prompt", question_text(fields["trace"], problem, Chat::conversation));
  }
  const std::string question =
      problem.empty() && fields["prompt"].is_string() ? fields["prompt"].get<std::string>() : problem;
  for (const char* name : {"trace", "response", "solutions"}) {
    if (is_chat(fields[name])) fields.set_text(name, policy_text(fields[name], question, record.location()));
  }
  // Token ids, say. A prompt is only a stand-in for the problem, so it is no error.
  if (!fields["prompt"].is_string()) fields.members.erase("prompt");
}

}  // namespace

std::vector<Record> reshape(Record record, RecordKind kind, FieldMap* map) {
  std::vector<Record> records;
  Record::Fields& fields = record.fields();
  fields.map_origin = map != nullptr ? map->origin : MapOrigin::none;
  // A caller of the library counts on one result for each record.
  const bool may_split = fields.map_origin == MapOrigin::command_line && kind == RecordKind::rollout;
  std::string trace_source = "trace";
  if (fields["dataset_row"].is_object()) {
    merge_dataset_row(fields, map);
  } else if (map != nullptr) {
    trace_source = rename(fields, kind, *map);
  }
  read_names_in_any_case(fields);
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
