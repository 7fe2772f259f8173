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
      {"id", true, {"unique_id", "problem_id", "uid", "idx", "ID"}},
      {"problem", true, {"question", "instruction", "Problem", "Question", "input", "extra_info.question"}},
      {"prompt", true, {}},
      {"solutions",
       true,
       {"solution", "reference_solution", "gt_cot", "Solution", "references", "extra_info.solution"}},
      {"answer", true, {"expected_answer", "final_answer", "gt", "Answer", "reward_model.ground_truth"}},
      {"outcome", false, {}},
      {"correct", false, {"is_correct", "final_answer_correct"}},
      {"model", false, {"generator", "model_name"}},
      {"rm_score", false, {"pred_score"}},
      {"first_error", false, {}},
  };
  return fields;
}

const KnownField* known_field(std::string_view name) {
  const auto found = std::ranges::find(known_fields(), name, &KnownField::name);
  return found == known_fields().end() ? nullptr : &*found;
}

FieldMap::FieldMap(const std::vector<std::string>& assignments) {
  for (const std::string& assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    const KnownField* field = known_field(assignment.substr(0, equals));
    if (field == nullptr || equals == std::string::npos) {
      std::string message = "--field " + assignment + ": write FIELD=SOURCE, where FIELD is one of";
      for (const KnownField& known : known_fields()) message.append(" ").append(known.name);
      throw Error(ErrorKind::argument, message);
    }
    entries.push_back({field, assignment.substr(equals + 1)});
  }
  // The text to score is claimed first, so that it cannot also become its own reference.
  std::ranges::stable_partition(entries, [](const Entry& entry) { return !entry.field->in_gold; });
}

void FieldMap::check_used() const {
  for (const Entry& entry : entries) {
    if (entry.used) continue;
    throw Error(ErrorKind::argument, "--field " + std::string(entry.field->name) + "=" + entry.source +
                                         ": no record has `" + entry.source + "`");
  }
}

}  // namespace libreward
