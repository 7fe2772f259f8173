// stress_allocation CONFIG CALL STRIDE: makes every STRIDE-th allocation of a call fail in turn, first alone
// and then with all that follow it, on whichever thread. Prints how many runs failed.

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <functional>
#include <limits>
#include <map>
#include <new>
#include <utility>

#include "client.h"

namespace {

constexpr long never = std::numeric_limits<long>::max();
std::atomic<long> allocations_left = never;
std::atomic<bool> stays_exhausted = false;

// LibTorch allocates in functions that may not throw, so a failure there ends the process whatever we do.
bool is_for_libtorch() {
  std::array<void*, 12> frames{};
  for (void* const frame : std::span(frames.data(), backtrace(frames.data(), frames.size()))) {
    dl_find_object found{};
    if (_dl_find_object(frame, &found) != 0) continue;
    const std::string_view file = found.dlfo_link_map->l_name;
    const std::string_view name = file.substr(file.rfind('/') + 1);
    if (name.starts_with("libreward")) return false;
    if (name.starts_with("libtorch") || name.starts_with("libc10")) return true;
  }
  return false;
}

void* allocate(std::size_t bytes, std::size_t alignment) {
  const long left = allocations_left--;
  void* memory = nullptr;
  const bool is_due = left == 0 || (left < 0 && stays_exhausted);
  if ((is_due && !is_for_libtorch()) || posix_memalign(&memory, alignment, bytes) != 0)
    throw std::bad_alloc();
  return memory;
}

}  // namespace

// These take the place of the standard ones in every library of the process.
#pragma GCC visibility push(default)
void* operator new(std::size_t bytes) { return allocate(bytes, alignof(std::max_align_t)); }
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return allocate(bytes, std::max(static_cast<std::size_t>(alignment), sizeof(void*)));
}
void* operator new[](std::size_t bytes) { return operator new(bytes); }
#pragma GCC visibility pop

namespace stress {
namespace {

// `call` allocates nothing of its own. `outcome` frees what it gave, and describes it; empty for nothing.
long fail_in_turn(long stride, const std::function<reward_status()>& call,
                  const std::function<std::string()>& outcome) {
  require_ok(call());
  const std::string expected = outcome();
  long failures = 0;
  for (const bool stays : {false, true}) {
    stays_exhausted = stays;
    for (long spared = 0;; spared += stride) {
      allocations_left = spared;
      const reward_status status = call();
      const bool was_hit = allocations_left.exchange(never) < 0;
      const std::string where = " after " + std::to_string(spared) + " allocations";
      // yaml-cpp reads numbers through a stream, which hides why it failed.
      require(status == REWARD_OK || status == REWARD_ERROR_OUT_OF_MEMORY || status == REWARD_ERROR_CONFIG,
              "the status is out of memory, not " + std::to_string(status) + "," + where);
      require(outcome() == (status == REWARD_OK ? expected : ""), "the result is right or absent" + where);
      failures += status == REWARD_OK ? 0 : 1;
      if (!was_hit) break;
    }
    // Even that run may have failed, by waiting for a tile of the one before.
    require_ok(call());
    require(outcome() == expected, "the handle is as good as before");
  }
  return failures;
}

std::string consume_all(std::span<reward_result*> results) {
  std::string hashes;
  for (reward_result* result : results) hashes += result != nullptr ? std::to_string(consume(result)) : "";
  return hashes;
}

long read_config(const char* path, long stride) {
  reward_config* config = nullptr;
  return fail_in_turn(
      stride, [&] { return reward_config_load(path, &config); },
      [&] {
        std::string yaml = config != nullptr ? reward_config_yaml(config) : "";
        reward_config_destroy(config);
        return yaml;
      });
}

long find_model(const char* path, long stride) {
  reward_config* config = nullptr;
  require_ok(reward_config_load(path, &config));
  const long failures =
      fail_in_turn(stride, [&] { return reward_config_find_model(config); }, [] { return ""; });
  reward_config_destroy(config);
  return failures;
}

long create_scorer(const char* path, long stride) {
  reward_config* config = nullptr;
  require_ok(reward_config_load(path, &config));
  const reward_scorer_options options{sizeof options, "cpu", nullptr};
  reward_scorer* made = nullptr;
  const long failures = fail_in_turn(
      stride, [&] { return reward_scorer_create(config, &options, &made); },
      [&] {
        const Scorer scorer(made, reward_scorer_destroy);
        std::array<reward_result*, 1> results{};
        if (scorer) require_ok(Batch(0, 1, 8).score(scorer, nullptr, results));
        return consume_all(results);
      });
  reward_config_destroy(config);
  return failures;
}

long score_batch(const char* path, long stride) {
  const Scorer scorer = make_scorer(path);
  const Batch batch(0, 2, 12, true);
  const reward_call_options options{sizeof options, nullptr, nullptr, 0, 1};
  std::array<reward_result*, 2> results{};
  return fail_in_turn(
      stride, [&] { return batch.score(scorer, &options, results); }, [&] { return consume_all(results); });
}

// Between them they need repair, name a field twice, and have each shape that is rewritten before use.
constexpr std::string_view records = R"(
{"id": [7], "trace": "One \ud800. So 2 + 1 = 2.", "problem": "Add 1 and 1.", "solutions": ["It is 2."], "group": 1}
{"Answer": [[1]], "Answer": 2, "group": 1, "extra_terms": {"prm": NaN}, "problem": "Add 1 and 1.", "id": 8,
 "messages": [{"role": "user", "content": "Add."}, {"role": "assistant", "content": [{"text": "So 2."}]}]}
{"steps": ["So.", "It is 3."], "dataset_row": {"id": 9, "reward_model": {"ground_truth": [3]}}})";

// For the calls that give a text.
long fail_in_turn(long stride, const std::function<reward_status(char**)>& call) {
  char* made = nullptr;
  return fail_in_turn(
      stride, [&] { return call(&made); },
      [&] {
        std::string text = made != nullptr ? made : "";
        reward_json_destroy(std::exchange(made, nullptr));
        return text;
      });
}

long score_json(const char* path, long stride) {
  const Scorer scorer = make_scorer(path);
  const reward_call_options options{sizeof options, nullptr, nullptr, 1, 1};
  return fail_in_turn(stride, [&](char** lines) {
    return reward_scorer_score_json(scorer.get(), text(records), &options, lines);
  });
}

long prepare(const char* /*path*/, long stride) {
  const reward_preparer_options options{sizeof options, "gold", text(records), nullptr, 0, 0};
  return fail_in_turn(stride, [&](char** lines) {
    reward_preparer* preparer = nullptr;
    reward_status status = reward_preparer_create(&options, &preparer);
    if (status == REWARD_OK) status = reward_preparer_prepare_json(preparer, text(records), 0, lines);
    reward_preparer_destroy(preparer);
    return status;
  });
}

long read_records(const char* /*path*/, long stride) {
  const char* const field = "solutions=messages";
  const reward_record_options how{sizeof how, &field, 1, 0, 0};
  return fail_in_turn(
      stride, [&](char** lines) { return reward_records_read_json("file", text(records), &how, lines); });
}

long calibrate(const char* path, long stride) {
  const Scorer scorer = make_scorer(path);
  std::string rollouts;
  for (int i = 0; i < 50; ++i) {
    const std::string problem = std::to_string(i / 2);
    rollouts += R"({"problem": ")" + problem + R"(?", "solutions": ["3."], "answer": 3, "trace": ")";
    rollouts += i % 2 == 0 ? R"(1+2=3.\n#### 3"})" : R"(1+2=4", "first_error": [0, 5]})";
  }
  return fail_in_turn(stride, [&](char** yaml) {
    return reward_scorer_calibrate(scorer.get(), text(rollouts), nullptr, nullptr, yaml);
  });
}

long judge(const char* /*path*/, long stride) {
  int is_right = 0;
  const reward_text response = text(R"(So \boxed{(\frac{\sqrt{8}}{2}, x^2 - 1, 10^{30})}.)");
  const reward_text answer = text(R"((\sqrt2, (x-1)(x+1), 100^{15}))");
  return fail_in_turn(
      stride, [&] { return reward_judge(response, answer, &is_right); },
      [&] { return is_right != 0 ? "right" : ""; });
}

}  // namespace
}  // namespace stress

// NOLINTNEXTLINE(bugprone-exception-escape): ending abnormally is how this program reports.
int main(int count, char** arguments) {
  using namespace stress;
  require(count == 4, "the arguments are CONFIG CALL STRIDE");
  const std::map<std::string, long (*)(const char*, long)> calls = {
      {"config", read_config},   {"model", find_model},    {"create", create_scorer},
      {"batch", score_batch},    {"json", score_json},     {"prepare", prepare},
      {"records", read_records}, {"calibrate", calibrate}, {"judge", judge}};
  std::cout << calls.at(arguments[2])(arguments[1], std::stol(arguments[3])) << '\n';
}
