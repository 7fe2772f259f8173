#include "records/set_up.h"

#include <algorithm>

#include "base/error.h"

namespace libreward {

void check_set_up(RecordReader& rows, FieldMap& fields, const GoldTable* table, const Preparation& how) {
  std::optional<Record> last;
  bool any_joins = false;
  bool any_answer = false;
  bool any_reference = false;
  bool any_work = false;
  while (std::optional<Record> row = rows.next()) {
    const Gold gold = gold_of(*row, table, how);
    any_joins = any_joins || (table != nullptr && table->find(*row));
    any_answer = any_answer || gold.answer;
    any_reference = any_reference || gold.has_reference();
    any_work = any_work || gold.shows_work();
    last = std::move(row);
  }
  if (!last) return;
  for (FieldMap::Entry& entry : fields.entries) {
    entry.used = entry.used || (table != nullptr && table->has_source(entry.source));
  }
  fields.check_used("no row of the dataset");
  if (table != nullptr && !any_joins) {
    throw Error(ErrorKind::argument, "no row of the dataset is in " + table->source_name() +
                                         ", which is joined by `id` or by the problem's text");
  }
  if (any_reference && !any_work) {
    throw Error(ErrorKind::argument,
                "every one of the `solutions` is a bare answer: name that field as the `answer` instead");
  }
  if (how.judge && !any_answer) last->location().fail(last->describe_missing("answer"));
}

}  // namespace libreward
