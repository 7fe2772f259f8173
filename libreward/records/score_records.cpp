#include "records/score_records.h"

#include <mutex>
#include <queue>

namespace libreward {
namespace {

Hash hash_of_input(const std::string& id_json, const Rollout& rollout) {
  const std::string all = rollout_json(id_json, rollout);
  return hash_of(std::span(all));
}

}  // namespace

void score_records(const Scorer& scorer, RecordReader& reader, const RecordScoring& how,
                   const std::function<void(const ScoredRecord&)>& sink) {
  std::mutex mutex;
  std::queue<ScoredRecord> awaiting_result;

  const auto next_rollout = [&]() -> std::optional<Rollout> {
    while (const std::optional<Record> record = reader.next()) {
      Rollout rollout = rollout_of(*record, how.gold, how.preparation);
      rollout.wants_details = how.with_details;
      ScoredRecord scored{record->json("id"), reader.bytes_read(), {}, {}};
      if (how.is_done) scored.input_hash = hash_of_input(scored.id_json, rollout);
      if (how.is_done && how.is_done(scored.input_hash)) continue;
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
    scored.rollout = &rollout;
    scored.result = std::move(result);
    sink(scored);
  };
  scorer.score(next_rollout, deliver, how.stop_requested);
}

}  // namespace libreward
