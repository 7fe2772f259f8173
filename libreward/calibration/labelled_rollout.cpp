#include "calibration/labelled_rollout.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

#include "math/final_answer.h"
#include "math/judge.h"
#include "records/record_fields.h"
#include "records/score_records.h"
#include "text/squeezed.h"
#include "text/utf8.h"

namespace libreward {
namespace {

std::optional<double> number_in(const Record& record, const char* field) {
  const std::optional<std::string> label = record.label(field);
  if (!label) return std::nullopt;
  double value = 0;
  const char* const end = label->data() + label->size();
  if (std::from_chars(label->data(), end, value).ptr != end)
    record.location().fail("`" + std::string(field) + "` must be a number");
  return value;
}

std::optional<Span> first_error_of(const Record& record, std::string_view trace) {
  const nlohmann::json& given = record.fields()["first_error"];
  if (given.is_null()) return std::nullopt;
  const auto is_offset = [](const nlohmann::json& value) {
    return value.is_number() && value >= 0 && value <= max_text_bytes;
  };
  if (!given.is_array() || given.size() != 2 || !std::ranges::all_of(given, is_offset) ||
      given[0] >= given[1]) {
    record.location().fail("`first_error` must be null or [start, end] in code points, not " +
                           shortened(given.dump()));
  }
  const auto byte_of = [&](std::size_t code_points) {
    std::size_t byte = 0;
    for (; code_points > 0 && byte < trace.size(); --code_points)
      byte += first_code_point(trace.substr(byte)).bytes;
    return byte;
  };
  return Span{byte_of(given[0].get<std::size_t>()), byte_of(given[1].get<std::size_t>())};
}

void share_answers(std::vector<LabelledRollout>& rollouts) {
  std::map<std::string_view, std::shared_ptr<std::set<std::string>>> by_problem;
  for (LabelledRollout& labelled : rollouts) {
    auto& answers = by_problem[labelled.problem_key];
    if (!answers) answers = std::make_shared<std::set<std::string>>();
    const std::string gold = labelled.answer.value_or("");
    answers->insert(gold);
    answers->emplace(final_answer_text(gold));
    answers->emplace(final_answer_text(labelled.rollout.trace));
    for (const std::string& solution : labelled.rollout.solutions)
      answers->emplace(final_answer_text(solution));
    labelled.answers_in_play = answers;
  }
}

}  // namespace

// The text comes first, since an id may be the rollout's own.
std::string problem_key(const Record& record, const Gold& gold) {
  if (!is_blank(gold.problem)) return gold.problem;
  return gold.has_reference() ? gold.solutions.front() : record.label("id").value_or("");
}

LabelledRollout labelled_rollout_of(const Record& record, const GoldTable* gold) {
  const Gold known = gold != nullptr ? gold->complete(record) : read_gold(record);
  LabelledRollout labelled{.rollout = rollout_of(record, gold),
                           .id_json = record.json("id"),
                           .problem_key = problem_key(record, known),
                           .model = record.label("model").value_or(""),
                           .answer = known.answer,
                           .correct = record.verdict("correct"),
                           .rm_score = number_in(record, "rm_score")};
  if (!labelled.correct && labelled.rollout.outcome) labelled.correct = labelled.rollout.outcome == 1;
  if (!labelled.correct && labelled.answer && !is_blank(*labelled.answer))
    labelled.correct = judge(labelled.rollout.trace, *labelled.answer);
  labelled.rollout.outcome.reset();
  labelled.group = std::exchange(labelled.rollout.group, std::nullopt).value_or("");
  labelled.fork = record.label("fork");
  labelled.has_step_labels = record.has("first_error");
  labelled.first_error = first_error_of(record, labelled.rollout.trace);
  return labelled;
}

std::vector<LabelledRollout> read_labelled(RecordReader& reader, const GoldTable* gold) {
  std::vector<LabelledRollout> rollouts;
  while (const std::optional<Record> record = reader.next())
    rollouts.push_back(labelled_rollout_of(*record, gold));
  share_answers(rollouts);
  return rollouts;
}

bool LabelledRollout::has_gold() const { return !std::ranges::all_of(rollout.solutions, is_blank); }

std::size_t keep_those_with_gold(std::vector<LabelledRollout>& rollouts) {
  return std::erase_if(rollouts, std::not_fn(&LabelledRollout::has_gold));
}

}  // namespace libreward
