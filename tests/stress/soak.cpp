// stress_soak CONFIG ROLLOUTS [CACHE]: scores the rollouts from many threads, some of whose calls are
// cancelled or refused, and compares each result with serial scoring. Prints the resident bytes after each
// tenth.

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <thread>

#include "client.h"

namespace stress {
namespace {

constexpr std::size_t callers = 16;
constexpr std::size_t most_steps = 24;

std::size_t resident_bytes() {
  std::size_t total = 0;
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> total >> pages;
  return pages * getpagesize();
}

// Abandons steps that other callers are about to ask for.
void cancel_a_call(const Scorer& scorer, std::size_t first) {
  constexpr std::size_t count = 200;
  const reward_call_options options{sizeof options, [](void*) { return 1; }, nullptr, 0, 0};
  std::vector<reward_result*> results(count);
  const reward_status status =
      Batch(first, count, most_steps, first % 2 == 0).score(scorer, &options, results);
  require(status == REWARD_OK || status == REWARD_ERROR_CANCELLED, "a call is done or cancelled");
  std::ranges::for_each(results, reward_result_destroy);
}

// The batch lasts well beyond the first poll.
void throw_through_a_call(const Scorer& scorer) {
  constexpr std::size_t count = 20'000;
  const reward_call_options options{sizeof options, [](void*) -> int { throw 7; }, nullptr, 0, 0};
  std::vector<reward_result*> results(count);
  require(Batch(0, count, most_steps).score(scorer, &options, results) == REWARD_ERROR_INTERNAL,
          "an exception of any type ends in a status");
}

void score_a_group(const Scorer& scorer, std::size_t first) {
  constexpr std::size_t size = 8;
  Batch group(first, size, most_steps, true);
  std::vector<reward_result*> forwards(size);
  std::vector<reward_result*> backwards(size);
  require_ok(group.score(scorer, nullptr, forwards));
  group.reverse();
  require_ok(group.score(scorer, nullptr, backwards));
  for (std::size_t i = 0; i < size; ++i) {
    require(consume(forwards[i]) == consume(backwards[size - 1 - i]),
            "a group has the same bits in any order");
  }
}

void score_json(const Scorer& scorer) {
  const std::string sound = R"({"trace": "One. Two \ud800. Three. Four.", "solutions": "Two."})";
  const reward_call_options options{sizeof options, nullptr, nullptr, 1, 1};
  char* lines = nullptr;
  require(
      reward_scorer_score_json(scorer.get(), text(sound + "{"), &options, &lines) == REWARD_ERROR_ARGUMENT,
      "a broken record is refused");
  require_ok(reward_scorer_score_json(scorer.get(), text(sound), &options, &lines));
  reward_json_destroy(lines);
}

void score_into(std::span<std::size_t> hashes, std::size_t first, const Scorer& scorer) {
  const reward_call_options options{sizeof options, nullptr, nullptr, 0, first % 16 == 0};
  std::vector<reward_result*> results(hashes.size());
  require_ok(Batch(first, hashes.size(), most_steps).score(scorer, &options, results));
  std::ranges::transform(results, hashes.begin(), consume);
}

std::vector<std::size_t> score_together(const Scorer& scorer, std::size_t count) {
  std::vector<std::size_t> hashes(count);
  std::atomic<std::size_t> next = 0;
  std::vector<std::jthread> threads;
  for (std::size_t size = 1; size <= callers; ++size) {
    threads.emplace_back([&, size] {
      for (std::size_t first = 0; (first = next.fetch_add(size)) < count;) {
        const std::size_t end = std::min(first + size, count);
        const auto passes = [&](std::size_t period) { return first / period != end / period; };
        if (passes(997)) cancel_a_call(scorer, first);
        if (passes(53)) score_a_group(scorer, first);
        if (passes(101)) score_json(scorer);
        score_into(std::span(hashes).subspan(first, end - first), first, scorer);
        if (passes(count / 10)) std::cout << std::to_string(resident_bytes()) + '\n';
      }
    });
  }
  threads.clear();
  return hashes;
}

}  // namespace
}  // namespace stress

// NOLINTNEXTLINE(bugprone-exception-escape): ending abnormally is how this program reports.
int main(int count, char** arguments) {
  using namespace stress;
  require(count >= 3, "the arguments are CONFIG ROLLOUTS [CACHE]");
  const std::vector<std::size_t> together =
      score_together(make_scorer(arguments[1], arguments[3]), std::stoul(arguments[2]));
  const Scorer fresh = make_scorer(arguments[1]);
  throw_through_a_call(fresh);
  for (std::size_t i = 0; i < together.size(); ++i) {
    std::size_t alone = 0;
    score_into({&alone, 1}, i, fresh);
    require(alone == together[i], "rollout " + std::to_string(i) + " has the bits of serial scoring");
  }
}
