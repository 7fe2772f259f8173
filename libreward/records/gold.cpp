#include "records/gold.h"

#include <algorithm>

#include "base/error.h"
#include "records/chat.h"
#include "text/answers.h"
#include "text/squeezed.h"

namespace libreward {
namespace {

bool same_answer(const std::string& first, const std::string& second) {
  return first == second || (numeric_value(first) && numeric_value(first) == numeric_value(second));
}

}  // namespace

bool Gold::has_reference() const { return !std::ranges::all_of(solutions, is_blank); }

bool Gold::shows_work() const {
  return std::ranges::any_of(solutions,
                             [](const auto& text) { return !is_blank(text) && !is_bare_answer(text); });
}

Gold read_gold(const Record& record) {
  Gold gold{record.text("problem"), record.texts("solutions"), record.label("answer")};
  if (gold.problem.empty()) gold.problem = without_chat_tokens(record.text("prompt"));
  if (gold.answer && is_blank(*gold.answer)) gold.answer.reset();
  return gold;
}

void check_problem_is_found(const Record& record) {
  const bool needs_it = record.has("solutions") || record.has("group");
  if (needs_it && !record.has("prompt") && record.has_under_another_name("problem")) {
    record.location().fail(record.describe_missing("problem"));
  }
}

GoldTable::GoldTable(RecordReader& reader, Solutions solutions) : source_(reader.source_name()) {
  std::optional<Record> last;
  bool has_solutions_field = false;
  while (std::optional<Record> record = reader.next(RecordKind::gold)) {
    add(*record);
    sources_.insert(record->sources().begin(), record->sources().end());
    has_solutions_field = has_solutions_field || record->has("solutions");
    last = std::move(record);
  }
  if (!last) throw Error(ErrorKind::argument, source_ + ": the gold file has no records");
  // A field under another name would otherwise turn every reward into the gold-free one, silently.
  const bool has_answers_alone = entries_.back().gold.answer && !last->may_hold_a_solution();
  if (!has_solutions_field && !has_answers_alone && solutions == Solutions::required) {
    last->location().fail(last->describe_missing("solutions"));
  }
}

void GoldTable::add(const Record& record) {
  check_problem_is_found(record);
  Gold gold = read_gold(record);
  if (const std::optional<std::string> id = record.label("id")) {
    if (const auto [place, is_new] = by_id_.try_emplace(*id, entries_.size()); !is_new) {
      const Entry& earlier = entries_[place->second];
      if (earlier.gold == gold) return;
      record.location().fail("id " + record.json("id") + " is also on line " + std::to_string(earlier.line) +
                             ", with a different problem, solutions or answer");
    }
  } else if (is_blank(gold.problem)) {
    record.location().fail("gold is joined by id or problem, but there is no `id` and " +
                           record.describe_missing("problem"));
  }
  by_problem_.add(gold.problem, entries_.size());
  entries_.push_back({std::move(gold), record.location().line});
}

// Public sets list a problem once for each of its solutions.
Gold GoldTable::merged(const std::vector<std::size_t>& same_problem, const Record& rollout) const {
  Gold gold{entries_[same_problem.front()].gold.problem, {}, {}};
  for (const std::size_t index : same_problem) {
    const auto& [other, line] = entries_[index];
    if (gold.answer && other.answer && !same_answer(*gold.answer, *other.answer)) {
      rollout.location().fail(source_ + " has its problem with different answers, on lines " +
                              std::to_string(entries_[same_problem.front()].line) + " and " +
                              std::to_string(line));
    }
    if (!gold.answer) gold.answer = other.answer;
    for (const std::string& solution : other.solutions) {
      if (std::ranges::count(gold.solutions, solution) == 0) gold.solutions.push_back(solution);
    }
  }
  return gold;
}

std::optional<Gold> GoldTable::find(const Record& rollout) const {
  Gold gold = read_gold(rollout);
  const std::optional<std::string> id = rollout.label("id");
  const auto with_id = id ? by_id_.find(*id) : by_id_.end();
  const std::vector<std::size_t> with_problem = by_problem_.find_last(gold.problem);
  if (with_id == by_id_.end() && with_problem.empty()) return std::nullopt;

  const Gold known = with_id != by_id_.end() ? entries_[with_id->second].gold : merged(with_problem, rollout);
  // Two files that each count from 0 share their ids and nothing else.
  if (!with_problem.empty() &&
      Squeezed(gold.problem).text.find(Squeezed(known.problem).text) == std::string::npos) {
    rollout.location().fail("id " + rollout.json("id") + " belongs to another problem in " + source_ +
                            ", where this one is on line " +
                            std::to_string(entries_[with_problem.front()].line) +
                            "; to join by problem alone, add --field id=");
  }
  if (rollout.text("problem").empty() && !known.problem.empty()) gold.problem = known.problem;
  if (!gold.has_reference()) gold.solutions = known.solutions;
  if (!gold.answer) gold.answer = known.answer;
  return gold;
}

bool GoldTable::has_only_empty_solutions() const {
  return std::ranges::any_of(entries_, [](const Entry& entry) { return !entry.gold.solutions.empty(); }) &&
         std::ranges::none_of(entries_, [](const Entry& entry) { return entry.gold.has_reference(); });
}

Gold GoldTable::complete(const Record& rollout) const {
  if (std::optional<Gold> gold = find(rollout)) return *std::move(gold);
  const bool has_id = rollout.label("id").has_value();
  if (!is_blank(read_gold(rollout).problem)) {
    rollout.location().fail(has_id ? "id " + rollout.json("id") + " is not in " + source_ +
                                         ", nor is its problem"
                                   : "its problem is not in " + source_);
  }
  rollout.location().fail((has_id ? "id " + rollout.json("id") + " is not in " + source_ + ", and there is "
                                  : "gold is joined by id or problem, but there is no `id` and ") +
                          rollout.describe_missing("problem"));
}

}  // namespace libreward
