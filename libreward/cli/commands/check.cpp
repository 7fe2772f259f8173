#include <array>

#include "base/error.h"
#include "cli/command.h"
#include "cli/common_options.h"
#include "cli/input_file.h"
#include "cli/output_file.h"
#include "cli/terminal.h"
#include "text/answers.h"
#include "text/squeezed.h"

namespace libreward {
namespace {

struct CheckOptions : CommonOptions {
  bool gold_free = false;
  bool own_verifier = false;
};

// Something that training needs of every row.
struct Need {
  const char* field;
  std::string name;
  bool waived;
  std::size_t rows_without = 0;
  bool field_seen = false;
};

void check(const CheckOptions& options) {
  options.check_paths();
  InputFile input(options.rollouts_path);
  const auto table = options.load_gold(options.gold_free ? Solutions::optional : Solutions::required);
  OutputFile output(options.output_path);
  const auto say = [&](const std::string& line) { output.write(printable(line) + '\n'); };

  std::array<Need, 3> needs = {{{"problem", "problem", false},
                                {"solutions", "reference solution", options.gold_free},
                                {"answer", "judgeable answer", options.own_verifier}}};
  std::size_t rows = 0;
  std::size_t unfit_rows = 0;
  std::optional<Record> last;
  while (std::optional<Record> row = input.records().next()) {
    const std::optional<Gold> joined = table ? table->find(*row) : std::nullopt;
    const Gold gold = joined ? *joined : read_gold(*row);
    const std::array<bool, 3> met = {!is_blank(gold.problem), gold.has_reference(),
                                     gold.answer && judgeable_part(*gold.answer)};
    std::string lacks;
    for (std::size_t i = 0; i < needs.size(); ++i) {
      needs[i].field_seen = needs[i].field_seen || met[i] || joined || row->has(needs[i].field);
      if (met[i] || needs[i].waived) continue;
      ++needs[i].rows_without;
      lacks += (lacks.empty() ? "no " : ", no ") + needs[i].name;
    }
    if (gold.answer && !met[2] && !options.own_verifier) lacks += " (" + shortened(*gold.answer) + ")";
    ++rows;
    if (!lacks.empty()) {
      ++unfit_rows;
      say(row->location().text() + ": " + (table && !joined ? "not in the gold file: " : "") + lacks);
    }
    last = std::move(row);
  }
  if (!last) throw Error(ErrorKind::argument, input.records().source_name() + ": there are no rows");

  say(std::to_string(rows - unfit_rows) + " of " + std::to_string(rows) + " rows are ready");
  for (const Need& need : needs) {
    if (need.rows_without == 0) continue;
    say(std::to_string(need.rows_without) + " with no " + need.name +
        (need.field_seen ? "" : ": " + last->describe_missing(need.field)));
  }
  output.finish();
  if (unfit_rows > 0)
    throw Error(ErrorKind::argument, input.records().source_name() + " is not ready for training");
}

}  // namespace

Command check_command() {
  const auto options = std::make_shared<CheckOptions>();
  Command command{"check", "List a dataset's rows that lack a problem, a reference or a judgeable answer",
                  options->declare_files("DATASET"), [options] { check(*options); }};
  command.options.push_back({"--gold-free", "", "A row needs no reference solution", &options->gold_free});
  command.options.push_back({"--own-verifier", "", "A row needs no answer that the built-in check can judge",
                             &options->own_verifier});
  return command;
}

}  // namespace libreward
