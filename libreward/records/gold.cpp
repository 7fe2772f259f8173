#include "records/gold.h"

#include "error.h"

namespace libreward {
namespace {

std::string required_id(const Record& record) {
  if (std::optional<std::string> id = record.label("id")) return *std::move(id);
  record.location().fail("gold is joined by id, but " +
                         (record.has("id") ? "`id` is null" : "there is " + record.describe_missing("id")));
}

}  // namespace

Gold read_gold(const Record& record) {
  return {record.text("problem"), record.texts("solutions"), record.label("answer")};
}

GoldTable::GoldTable(RecordReader& reader) : source_(reader.source_name()) {
  std::optional<Record> last;
  bool has_solutions_field = false;
  while (std::optional<Record> record = reader.next()) {
    const Gold gold = read_gold(*record);
    const Entry& entry =
        entries_.try_emplace(required_id(*record), Entry{gold, record->location().line}).first->second;
    if (entry.gold != gold) {
      record->location().fail("id " + record->json("id") + " is also on line " + std::to_string(entry.line) +
                              ", with a different problem, solutions or answer");
    }
    has_solutions_field = has_solutions_field || record->has("solutions");
    last = std::move(record);
  }
  if (!last) throw Error(ErrorKind::argument, source_ + ": the gold file has no records");
  // A field under another name would otherwise turn every reward into the gold-free one, silently.
  if (!has_solutions_field) last->location().fail(last->describe_missing("solutions"));
}

Gold GoldTable::complete(const Record& rollout) const {
  const auto found = entries_.find(required_id(rollout));
  if (found == entries_.end()) rollout.location().fail("id " + rollout.json("id") + " is not in " + source_);
  const Gold& known = found->second.gold;
  Gold gold = read_gold(rollout);
  if (gold.problem.empty()) gold.problem = known.problem;
  if (gold.solutions.empty()) gold.solutions = known.solutions;
  if (!gold.answer) gold.answer = known.answer;
  return gold;
}

}  // namespace libreward
