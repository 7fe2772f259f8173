#include "records/gold.h"

#include <algorithm>
#include <functional>

#include "base/error.h"
#include "math/judge.h"
#include "records/chat.h"
#include "text/squeezed.h"

namespace libreward {
namespace {

// Either may be a whole solution.
bool same_gold_answer(const std::string& first, const std::string& second) {
  return same_answer(first, second) || judge(first, second) || judge(second, first);
}

// For a prompt and a problem that share an id.
bool may_be_the_same(const std::string& prompt, const Wording& wording, const std::string& problem) {
  const Wording stated(problem);
  if (stated.text.empty()) return true;
  // A gold file's own prompts hold a template around the problem.
  if (const std::size_t start = position_of(wording.text, stated.text); start != std::string::npos) {
    return is_whole_problem(problem, stated, {start, start + wording.text.size()});
  }
  if (const std::size_t start = position_of(stated.text, wording.text); start != std::string::npos) {
    return is_last_task(prompt, wording, {start, start + stated.text.size()});
  }
  return is_lightly_reworded(wording, stated);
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
  const Wording wording(gold.problem);
  by_problem_.add(wording, entries_.size());
  entries_.push_back({std::move(gold), record.location().line, wording.figures});
}

// Public sets list a problem once for each of its solutions.
Gold GoldTable::merged(const std::vector<std::size_t>& same_problem, const Record& rollout) const {
  Gold gold{entries_[same_problem.front()].gold.problem, {}, {}};
  const auto fail = [&](const std::string& what, std::size_t line) {
    rollout.location().fail(source_ + " has its problem with different " + what + ", on lines " +
                            std::to_string(entries_[same_problem.front()].line) + " and " +
                            std::to_string(line));
  };
  std::string_view figure;
  for (const std::size_t index : same_problem) {
    const auto& [other, line, figures] = entries_[index];
    const bool is_other_figure = !figures.empty() && !figure.empty() && figures != figure;
    if (is_other_figure && !(gold.answer && other.answer)) fail("figures", line);
    if (figure.empty()) figure = figures;
    if (gold.answer && other.answer && !same_gold_answer(*gold.answer, *other.answer)) fail("answers", line);
    if (!gold.answer) gold.answer = other.answer;
    for (const std::string& solution : other.solutions) {
      if (std::ranges::count(gold.solutions, solution) == 0) gold.solutions.push_back(solution);
    }
  }
  return gold;
}

std::vector<std::size_t> GoldTable::set_by(const std::string& prompt, const Wording& wording) const {
  auto [found, passage] = by_problem_.find_last(wording);
  if (found.empty() || !is_whole_problem(prompt, wording, passage)) return {};
  const std::string_view original = original_of(prompt, wording, passage);
  const std::string figures = Wording(original).figures;
  // Copies differ in the code of one figure, but a short text may be set with many figures.
  constexpr std::size_t telling_bytes = 150;
  if (!figures.empty() && passage.end - passage.start < telling_bytes) {
    std::erase_if(
        found, [&](std::size_t i) { return !entries_[i].figures.empty() && entries_[i].figures != figures; });
  }
  const auto prefer = [&found](const auto& is_closer) {
    if (std::ranges::any_of(found, is_closer)) std::erase_if(found, std::not_fn(is_closer));
  };
  if (found.size() > 1) prefer([&](std::size_t i) { return entries_[i].figures == figures; });
  return found;
}

std::optional<Gold> GoldTable::entry_for(const Record& rollout, const std::string& prompt) const {
  const Wording wording(prompt);
  const std::vector<std::size_t> with_problem = set_by(prompt, wording);
  const std::optional<std::string> id = rollout.label("id");
  if (const auto with_id = id ? by_id_.find(*id) : by_id_.end(); with_id != by_id_.end()) {
    // An id alone proves nothing, as two files that each count from 0 share their ids.
    const Gold& gold = entries_[with_id->second].gold;
    const bool is_set = std::ranges::count(with_problem, with_id->second) > 0;
    const bool is_unstated = wording.text.empty() || is_blank(gold.problem);
    if (is_set || is_unstated || (with_problem.empty() && may_be_the_same(prompt, wording, gold.problem)))
      return gold;
  }
  return with_problem.empty() ? std::nullopt : std::optional(merged(with_problem, rollout));
}

std::optional<Gold> GoldTable::find(const Record& rollout) const {
  Gold gold = read_gold(rollout);
  const std::optional<Gold> entry = entry_for(rollout, gold.problem);
  if (!entry) return std::nullopt;
  const Gold& known = *entry;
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
  const std::optional<std::string> id = rollout.label("id");
  const bool has_id = id.has_value();
  if (has_id && by_id_.contains(*id)) {
    rollout.location().fail(
        "id " + rollout.json("id") + " belongs to another problem in " + source_ + ", on line " +
        std::to_string(entries_[by_id_.at(*id)].line) +
        ", and this one is not there; if the two are the same, take `problem` and `prompt` "
        "out of the rollouts");
  }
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
