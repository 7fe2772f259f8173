#include "records/score_records.h"

#include <array>
#include <deque>
#include <mutex>
#include <queue>
#include <unordered_map>

namespace libreward {
namespace {

struct Item {
  Rollout rollout;
  ScoredRecord scored;
  bool is_done = false;
};

Hash combined(const Hash& first, const Hash& second) {
  const std::array<Hash, 2> parts = {first, second};
  return hash_of(std::span<const Hash>(parts));
}

// The rollouts that need scoring: those that are not done, and their siblings.
class Feed {
 public:
  Feed(RecordReader& reader, const RecordScoring& how) : reader_(reader), how_(how) {}

  std::optional<Item> next() {
    while (held_.empty()) {
      std::optional<Item> item = read();
      if (!item || !how_.is_done) return item;
      if (item->rollout.group) {
        hold_the_rest(*std::move(item));
      } else if (!how_.is_done(item->scored.input_hash)) {
        return item;
      }
    }
    Item item = std::move(held_.front());
    held_.pop_front();
    return item;
  }

 private:
  struct Group {
    Hash members;
    bool is_done = true;
  };

  std::optional<Item> read() {
    const std::optional<Record> record = is_at_end_ ? std::nullopt : reader_.next();
    is_at_end_ = !record;
    if (!record) return std::nullopt;
    Item item{rollout_of(*record, how_.gold, how_.preparation), {}};
    item.rollout.wants_details = how_.with_details;
    item.scored.id_json = record->json("id");
    item.scored.input_end = reader_.bytes_read();
    if (how_.is_done) {
      const std::string all = rollout_json(item.scored.id_json, item.rollout);
      item.scored.input_hash = hash_of(std::span(all));
    }
    return item;
  }

  // A result depends on all its siblings, and one may come at any place.
  void hold_the_rest(Item first) {
    std::unordered_map<std::string, Group> groups;
    for (std::optional<Item> item = std::move(first); item; item = read()) {
      if (const auto& name = item->rollout.group) {
        groups[*name].members = combined(groups[*name].members, item->scored.input_hash);
      }
      held_.push_back(*std::move(item));
    }
    for (Item& item : held_) {
      Group* group = item.rollout.group ? &groups[*item.rollout.group] : nullptr;
      if (group != nullptr) item.scored.input_hash = combined(item.scored.input_hash, group->members);
      item.is_done = how_.is_done(item.scored.input_hash);
      if (group != nullptr && !item.is_done) group->is_done = false;
    }
    std::erase_if(held_, [&](const Item& item) {
      return item.rollout.group ? groups[*item.rollout.group].is_done : item.is_done;
    });
  }

  RecordReader& reader_;
  const RecordScoring& how_;
  std::deque<Item> held_;
  bool is_at_end_ = false;
};

}  // namespace

void score_records(const Scorer& scorer, RecordReader& reader, const RecordScoring& how,
                   const std::function<void(const ScoredRecord&)>& sink) {
  Feed feed(reader, how);
  std::mutex mutex;
  std::queue<Item> awaiting_result;

  const auto next_rollout = [&]() -> std::optional<Rollout> {
    std::optional<Item> item = feed.next();
    if (!item) return std::nullopt;
    Rollout rollout = std::move(item->rollout);
    const std::scoped_lock lock(mutex);
    awaiting_result.push(*std::move(item));
    return rollout;
  };
  const auto deliver = [&](const Rollout& rollout, Result result) {
    std::unique_lock lock(mutex);
    Item item = std::move(awaiting_result.front());
    awaiting_result.pop();
    lock.unlock();
    if (item.is_done) return;
    item.scored.trace = rollout.trace;
    item.scored.rollout = &rollout;
    item.scored.result = std::move(result);
    sink(item.scored);
  };
  scorer.score(next_rollout, deliver, how.stop_requested);
}

}  // namespace libreward
