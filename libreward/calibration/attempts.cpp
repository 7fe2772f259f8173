#include "calibration/attempts.h"

#include <algorithm>
#include <charconv>
#include <map>

#include "records/score_records.h"
#include "text/answers.h"
#include "text/squeezed.h"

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

void share_answers(std::vector<Attempt>& attempts) {
  std::map<std::string_view, std::shared_ptr<std::set<std::string>>> by_problem;
  for (Attempt& attempt : attempts) {
    auto& answers = by_problem[attempt.problem_key];
    if (!answers) answers = std::make_shared<std::set<std::string>>();
    answers->insert(attempt.answer.value_or(""));
    answers->emplace(final_answer(attempt.rollout.trace).value_or(""));
    for (const std::string& solution : attempt.rollout.solutions)
      answers->emplace(final_answer(solution).value_or(""));
    attempt.answers_in_play = answers;
  }
}

}  // namespace

// The text comes first, since an id may be the rollout's own.
std::string problem_key(const Record& record, const Gold& gold) {
  if (!is_blank(gold.problem)) return gold.problem;
  return gold.has_reference() ? gold.solutions.front() : record.label("id").value_or("");
}

Attempt attempt_of(const Record& record, const GoldTable* gold) {
  const Gold known = gold != nullptr ? gold->complete(record) : read_gold(record);
  Attempt attempt{.rollout = rollout_of(record, gold),
                  .id_json = record.json("id"),
                  .problem_key = problem_key(record, known),
                  .model = record.label("model").value_or(""),
                  .answer = known.answer,
                  .correct = record.verdict("correct"),
                  .rm_score = number_in(record, "rm_score")};
  if (!attempt.correct) attempt.correct = attempt.rollout.outcome;
  if (!attempt.correct && attempt.answer) {
    attempt.correct = ends_in_answer(attempt.rollout.trace, *attempt.answer);
    // Where a wrong answer cannot be told, the only wrong attempts would be the unfinished ones.
    if (attempt.correct == false && !numeric_value(*attempt.answer) && !record.has("correct"))
      attempt.correct.reset();
  }
  attempt.rollout.outcome.reset();
  return attempt;
}

std::vector<Attempt> read_attempts(RecordReader& reader, const GoldTable* gold) {
  std::vector<Attempt> attempts;
  while (const std::optional<Record> record = reader.next()) attempts.push_back(attempt_of(*record, gold));
  share_answers(attempts);
  return attempts;
}

std::size_t keep_those_with_gold(std::vector<Attempt>& attempts) {
  return std::erase_if(attempts, [](const Attempt& attempt) {
    return std::ranges::all_of(attempt.rollout.solutions, is_blank);
  });
}

}  // namespace libreward
