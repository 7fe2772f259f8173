#include "records/field_map.h"

#include <algorithm>

#include "base/error.h"

namespace libreward {

std::span<const KnownField> known_fields() {
  static const std::vector<KnownField> fields = {
      {"trace",
       false,
       {"completion", "response", "generation", "output", "model_output", "text", "conversations"}},
      {"traces", false, {"completions", "responses", "generations", "outputs"}},
      {"steps", false, {}},
      {"id", true, {"unique_id", "problem_id", "uid", "idx"}},
      {"problem", true, {"question", "instruction", "input"}},
      {"prompt", true, {}},
      {"solutions", true, {"solution", "reference_solution", "gt_cot", "references", "extra_info.solution"}},
      {"answer", true, {"expected_answer", "final_answer", "gt"}},
      {"outcome", false, {}},
      {"group", false, {}},
      {"extra_terms", false, {}},
      {"correct", false, {"is_correct", "final_answer_correct"}},
      {"model", false, {"generator", "model_name"}},
      {"rm_score", false, {"pred_score"}},
      {"first_error", false, {}},
      {"fork", false, {}},
  };
  return fields;
}

const KnownField* known_field(std::string_view name) {
  const auto found = std::ranges::find(known_fields(), name, &KnownField::name);
  return found == known_fields().end() ? nullptr : &*found;
}

std::string spelled(const std::vector<std::string>& assignments, MapOrigin origin) {
  const bool is_keyword = origin == MapOrigin::keyword;
  std::string text;
  for (std::string assignment : assignments) {
    if (!text.empty()) text += is_keyword ? ", " : " ";
    const std::size_t equals = assignment.find('=');
    if (is_keyword && equals != std::string::npos) assignment.replace(equals, 1, "': '");
    text += is_keyword ? "'" + assignment + "'" : "--field " + assignment;
  }
  return is_keyword ? "fields={" + text + "}" : text;
}

FieldMap::FieldMap(const std::vector<std::string>& assignments, MapOrigin from) : origin(from) {
  for (const std::string& assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    const KnownField* field = known_field(assignment.substr(0, equals));
    if (field == nullptr || equals == std::string::npos) {
      std::string message = spelled({assignment}, origin) + ": write " + spelled({"FIELD=SOURCE"}, origin) +
                            ", where FIELD is one of";
      for (const KnownField& known : known_fields()) message.append(" ").append(known.name);
      throw Error(ErrorKind::argument, message);
    }
    entries.push_back({field, assignment.substr(equals + 1)});
  }
  // The text to score is claimed first, so that it cannot also become its own reference.
  std::ranges::stable_partition(entries, [](const Entry& entry) { return !entry.field->in_gold; });
}

const FieldMap::Entry* FieldMap::first_unused() const {
  const auto found = std::ranges::find(entries, false, &Entry::used);
  return found == entries.end() ? nullptr : &*found;
}

void FieldMap::check_used(const std::string& records) const {
  const Entry* entry = first_unused();
  if (entry == nullptr) return;
  throw Error(ErrorKind::argument, spelled({std::string(entry->field->name) + "=" + entry->source}, origin) +
                                       ": " + records + " has `" + entry->source + "`");
}

}  // namespace libreward
