#include <algorithm>
#include <map>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/gold_limits.h"
#include "cli/output_file.h"
#include "cli/terminal.h"
#include "math/judge.h"
#include "text/squeezed.h"

namespace libreward {
namespace {

constexpr std::size_t rows_shown_on_a_stream = 10;

// In the order of the summary.
enum class Fault {
  not_in_gold,
  ambiguous_gold,
  no_problem,
  unread_solutions,
  bare_solution,
  over_limits,
  no_answer,
  unmarked_answer
};

std::string name_of(Fault fault) {
  const char* const names[] = {"no record in the gold file",
                               "several records in the gold file that disagree",
                               "no problem",
                               "solutions under another name",
                               "a bare answer for a solution",
                               "gold that is over the limits",
                               "no answer",
                               "an answer that is a whole solution with no marked result"};
  return names[static_cast<int>(fault)];
}

struct Row {
  std::string place;
  std::map<Fault, std::string> faults;  // Each with the row's own detail, if it has one.
};

class Checker {
 public:
  Checker(const CheckOptions& options, const GoldTable* table)
      : options_(options), table_(table), limits_(options.config()) {}

  void add(const Record& record) {
    Row row{record.location().text(), {}};
    const Gold gold = gold_of(record, row);
    if (is_blank(gold.problem)) note(row, Fault::no_problem, record, "problem");
    if (table_ == nullptr && !options_.gold_free && record.has_under_another_name("solutions")) {
      note(row, Fault::unread_solutions, record, "solutions");
    }
    if (gold.has_reference() && !gold.shows_work()) row.faults[Fault::bare_solution];
    if (std::optional<std::string> excess = limits_.excess(gold)) row.faults[Fault::over_limits] = *excess;
    // What a row lacks because it joins no gold is no second fault.
    const bool needs_answer = !options_.own_verifier && !row.faults.contains(Fault::not_in_gold);
    if (needs_answer && is_blank(gold.answer.value_or(""))) {
      note(row, Fault::no_answer, record, gold.answer ? nullptr : "answer");
    }
    if (needs_answer && is_unmarked_solution(gold.answer.value_or(""))) row.faults[Fault::unmarked_answer];
    ++rows_;
    with_work_ += gold.shows_work() ? 1 : 0;
    if (!row.faults.empty()) unfit_.push_back(std::move(row));
  }

  // The summary, and then up to `max_rows` of the rows that are not ready.
  std::vector<std::string> finish(std::size_t max_rows) {
    excuse_a_few_bare_solutions();
    std::vector<std::string> lines = {std::to_string(rows_ - unfit_.size()) + " of " + std::to_string(rows_) +
                                      " rows are ready"};
    for (const auto& [fault, count] : counts()) {
      lines.push_back(std::to_string(count) + " with " + name_of(fault) + advice_[fault]);
    }
    if (with_work_ < rows_) {
      lines.push_back(
          std::to_string(rows_ - with_work_) +
          " with no reference solution, which is fine: in a group, the right rollouts serve instead");
    }
    for (const Row& row : std::span(unfit_).first(std::min(max_rows, unfit_.size())))
      lines.push_back(line_of(row));
    if (unfit_.size() > max_rows) {
      lines.push_back("... and " + std::to_string(unfit_.size() - max_rows) +
                      " more; -o FILE lists them all");
    }
    return lines;
  }

  std::size_t rows() const { return rows_; }
  bool is_ready() const { return unfit_.empty(); }

 private:
  Gold gold_of(const Record& record, Row& row) const {
    Gold own = read_gold(record);
    if (table_ == nullptr) return own;
    try {
      if (std::optional<Gold> joined = table_->find(record)) return *std::move(joined);
      if (!options_.gold_free && !own.has_reference()) row.faults[Fault::not_in_gold];
    } catch (const Error& error) {
      row.faults[Fault::ambiguous_gold] = std::string(error.what()).substr(row.place.size() + 2);
    }
    return own;
  }

  // The first row that lacks `field` altogether says which --field would mend that.
  void note(Row& row, Fault fault, const Record& record, const char* field, std::string detail = "") {
    row.faults[fault] = std::move(detail);
    if (field != nullptr && !record.has(field) && !advice_.contains(fault)) {
      advice_[fault] = ": " + record.describe_missing(field);
    }
  }

  std::map<Fault, std::size_t> counts() const {
    std::map<Fault, std::size_t> counts;
    for (const Row& row : unfit_) {
      for (const auto& [fault, detail] : row.faults) ++counts[fault];
    }
    return counts;
  }

  // Among worked solutions they are only short ones. Where they prevail, the field holds the answers.
  void excuse_a_few_bare_solutions() {
    advice_[Fault::bare_solution] = ": name that field as the answer instead, with --field answer=SOURCE";
    if (counts()[Fault::bare_solution] >= with_work_) return;
    for (Row& row : unfit_) row.faults.erase(Fault::bare_solution);
    std::erase_if(unfit_, [](const Row& row) { return row.faults.empty(); });
  }

  static std::string line_of(const Row& row) {
    std::string line;
    for (const auto& [fault, detail] : row.faults) {
      line += (line.empty() ? row.place + ": " : ", ") + name_of(fault);
      if (!detail.empty()) line += " (" + detail + ")";
    }
    return line;
  }

  const CheckOptions& options_;
  const GoldTable* table_;
  GoldLimits limits_;
  std::vector<Row> unfit_;
  std::map<Fault, std::string> advice_;
  std::size_t rows_ = 0;
  std::size_t with_work_ = 0;
};

}  // namespace

void run_check(const CheckOptions& options) {
  const Inputs inputs = options.open_inputs(options.gold_free ? Solutions::optional : Solutions::required);
  RecordReader& rows = inputs.rollouts->records();
  OutputFile output(options.output_path);
  Checker checker(options, inputs.gold.get());
  while (const std::optional<Record> row = rows.next()) checker.add(*row);
  if (checker.rows() == 0) throw Error(ErrorKind::argument, rows.source_name() + ": there are no rows");

  const std::size_t max_rows = options.output_path == "-" ? rows_shown_on_a_stream : checker.rows();
  for (const std::string& line : checker.finish(max_rows)) output.write(printable(line) + '\n');
  output.finish();
  if (!checker.is_ready())
    throw Error(ErrorKind::argument, rows.source_name() + " is not ready for training");
}

}  // namespace libreward
