#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "scoring/job.h"
#include "scoring/scorer.h"

namespace libreward {

// One call of `score`: puts results back in the order of their jobs and holds the reader back.
class Call {
 public:
  using Sink = std::function<void(Rollout&, Result)>;

  Call(Sink sink, const Scorer::StopRequested& stop_requested)
      : sink_(std::move(sink)), stop_requested_(stop_requested) {}

  void add(std::shared_ptr<Job> job);
  void drop_last();
  void complete(Job& job) noexcept;
  // Until no more than `bytes` are unfinished. Throws the first failure in input order.
  void wait(std::size_t bytes);
  // Throws if the caller has asked to stop. Asks at most ten times a second.
  void poll();
  // After this, the sink is never called.
  void close();
  bool closed() const { return closed_; }

 private:
  Sink sink_;
  const Scorer::StopRequested& stop_requested_;
  std::chrono::steady_clock::time_point next_poll_;
  std::mutex mutex_;
  std::condition_variable progress_;
  std::deque<std::shared_ptr<Job>> jobs_;
  std::size_t bytes_ = 0;
  std::exception_ptr failure_;
  std::atomic<bool> closed_ = false;
};

}  // namespace libreward
