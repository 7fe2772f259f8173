#include "records/score_records.h"

#include <mutex>
#include <queue>

namespace libreward {

Rollout rollout_of(const Record& record, const GoldTable* gold) {
  if (!record.has("trace")) record.location().fail(record.describe_missing("trace"));
  Gold known = gold != nullptr ? gold->complete(record) : read_gold(record);
  Rollout rollout;
  rollout.trace = record.text("trace");
  rollout.problem = std::move(known.problem);
  rollout.solutions = std::move(known.solutions);
  rollout.outcome = record.verdict("outcome");
  return rollout;
}

void score_records(const Scorer& scorer, RecordReader& reader, const GoldTable* gold, bool with_details,
                   const std::function<void(const ScoredRecord&)>& sink,
                   const Scorer::StopRequested& stop_requested) {
  std::mutex mutex;
  std::queue<ScoredRecord> awaiting_result;

  const auto next_rollout = [&]() -> std::optional<Rollout> {
    const std::optional<Record> record = reader.next();
    if (!record) return std::nullopt;
    Rollout rollout = rollout_of(*record, gold);
    rollout.wants_details = with_details;
    const std::scoped_lock lock(mutex);
    awaiting_result.push({record->json("id"), reader.bytes_read(), {}, {}});
    return rollout;
  };
  const auto deliver = [&](const Rollout& rollout, Result result) {
    std::unique_lock lock(mutex);
    ScoredRecord scored = std::move(awaiting_result.front());
    awaiting_result.pop();
    lock.unlock();
    scored.trace = rollout.trace;
    scored.result = std::move(result);
    sink(scored);
  };
  scorer.score(next_rollout, deliver, stop_requested);
}

}  // namespace libreward
