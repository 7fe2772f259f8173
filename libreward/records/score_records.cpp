#include "records/score_records.h"

#include <mutex>
#include <queue>

namespace libreward {
namespace {

Hash hash_of_input(const std::string& id_json, const Rollout& rollout) {
  const auto hashed = [](std::string_view text) { return hash_of(std::span(text)); };
  const char* outcome = !rollout.outcome ? "" : rollout.outcome == 1 ? "right" : "wrong";
  std::vector<Hash> parts = {hashed(id_json), hashed(outcome), hashed(rollout.trace),
                             hashed(rollout.problem)};
  for (const std::string& solution : rollout.solutions) parts.push_back(hashed(solution));
  return hash_of(std::span<const Hash>(parts));
}

}  // namespace

Rollout rollout_of(const Record& record, const GoldTable* gold) {
  if (!record.has("trace")) record.location().fail(record.describe_missing("trace"));
  // It would otherwise get the gold-free reward, silently.
  if (gold == nullptr && record.has_under_another_name("solutions")) {
    record.location().fail(record.describe_missing("solutions"));
  }
  if (gold == nullptr) check_problem_is_found(record);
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
                   const Scorer::StopRequested& stop_requested,
                   const std::function<bool(const Hash&)>& is_done) {
  std::mutex mutex;
  std::queue<ScoredRecord> awaiting_result;

  const auto next_rollout = [&]() -> std::optional<Rollout> {
    while (const std::optional<Record> record = reader.next()) {
      Rollout rollout = rollout_of(*record, gold);
      rollout.wants_details = with_details;
      ScoredRecord scored{record->json("id"), reader.bytes_read(), {}, {}};
      if (is_done) scored.input_hash = hash_of_input(scored.id_json, rollout);
      if (is_done && is_done(scored.input_hash)) continue;
      const std::scoped_lock lock(mutex);
      awaiting_result.push(std::move(scored));
      return rollout;
    }
    return std::nullopt;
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
