#include "calibration/references.h"

#include <iostream>
#include <unordered_map>

#include "base/error.h"
#include "calibration/labelled_rollout.h"
#include "cli/commands.h"
#include "cli/output_file.h"
#include "cli/terminal.h"
#include "math/final_answer.h"
#include "records/json_text.h"
#include "text/squeezed.h"

namespace libreward {
namespace {

struct Problem {
  std::string id_json;
  Gold gold;
  std::string place;
  std::vector<std::string> candidates;
  bool any_judged = false;
};

// In the order of the gold file, or without one, of the rollouts.
class Problems {
 public:
  void add_gold(const Record& record) { add(record, read_gold(record)); }

  void add_rollout(const Record& record, const GoldTable* table, bool teacher) {
    const LabelledRollout labelled = labelled_rollout_of(record, table);
    if (labelled.problem_key.empty()) {
      record.location().fail("references need an `id` or a problem, but there is " +
                             record.describe_missing("problem"));
    }
    if (!by_key_.contains(labelled.problem_key))
      add(record, {labelled.rollout.problem, labelled.rollout.solutions, labelled.answer});
    const bool right = labelled.correct.value_or(teacher && find_final_answer(labelled.rollout.trace));
    for (const std::size_t index : by_key_[labelled.problem_key]) {
      all[index].any_judged |= labelled.correct.has_value();
      if (right) all[index].candidates.emplace_back(reference_text(labelled.rollout.trace));
    }
  }

  std::vector<Problem> all;

 private:
  void add(const Record& record, Gold gold) {
    by_key_[problem_key(record, gold)].push_back(all.size());
    std::erase_if(gold.solutions, is_blank);
    all.push_back({record.json("id"), std::move(gold), record.location().text(), {}});
  }

  std::unordered_map<std::string, std::vector<std::size_t>> by_key_;
};

std::string gold_line(const Problem& problem) {
  JsonText row =
      JsonText::object({{"id", JsonText::verbatim(problem.id_json)}, {"problem", problem.gold.problem}});
  if (problem.gold.answer) row.add("answer", problem.gold.answer);
  row.add("solutions", JsonText::list(problem.gold.solutions));
  return row.text() + '\n';
}

}  // namespace

void run_references(const ReferencesOptions& options) {
  if (options.gold_path == "-")
    throw Error(ErrorKind::argument, "the gold is read twice, so it cannot be standard input");
  const Inputs inputs = options.open_inputs(Solutions::optional);
  InputFile& input = *inputs.rollouts;
  Problems problems;
  if (inputs.gold) {
    const std::unique_ptr<InputFile> gold =
        options.open(options.gold_path, std::make_shared<FieldMap>(options.fields));
    while (const std::optional<Record> record = gold->records().next(RecordKind::gold))
      problems.add_gold(*record);
  }
  bool is_empty = true;
  while (const std::optional<Record> record = input.records().next()) {
    problems.add_rollout(*record, inputs.gold.get(), options.teacher);
    is_empty = false;
  }
  if (is_empty) throw Error(ErrorKind::argument, input.records().source_name() + ": there are no rollouts");
  if (!options.teacher && std::ranges::none_of(problems.all, &Problem::any_judged)) {
    throw Error(
        ErrorKind::argument,
        input.records().source_name() +
            ": no rollout has `correct`, `outcome` or an `answer` to check; --teacher trusts them all");
  }

  OutputFile output(options.output_path);
  std::size_t added = 0;
  std::size_t bare = 0;
  for (Problem& problem : problems.all) {
    std::vector<std::string>& solutions = problem.gold.solutions;
    for (std::string& reference :
         choose_references(std::move(problem.candidates), solutions, options.count)) {
      solutions.push_back(std::move(reference));
      ++added;
    }
    output.write(gold_line(problem));
    if (!solutions.empty()) continue;
    ++bare;
    std::cerr << printable(problem.place + ": no reference for id " + problem.id_json) << '\n';
  }
  output.finish();
  std::cerr << added << " references added; " << bare << " of " << problems.all.size()
            << " problems are left without one\n";
}

}  // namespace libreward
