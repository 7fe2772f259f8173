#include "scoring/call.h"

#include "base/error.h"

namespace libreward {

void Call::add(std::shared_ptr<Job> job) {
  const std::scoped_lock lock(mutex_);
  jobs_.push_back(std::move(job));
  bytes_ += jobs_.back()->bytes();
}

void Call::drop_last() {
  const std::scoped_lock lock(mutex_);
  bytes_ -= jobs_.back()->bytes();
  jobs_.pop_back();
}

void Call::complete(Job& job) noexcept {
  const std::scoped_lock lock(mutex_);
  job.done = true;
  while (!closed_ && !failure_ && !jobs_.empty() && jobs_.front()->done) {
    Job& next = *jobs_.front();
    try {
      if (next.failure) std::rethrow_exception(next.failure);
      sink_(next.rollout(), std::move(next.result));
    } catch (...) {
      failure_ = std::current_exception();
    }
    bytes_ -= next.bytes();
    jobs_.pop_front();
    progress_.notify_one();
  }
}

void Call::poll() {
  if (const auto now = std::chrono::steady_clock::now(); now >= next_poll_) {
    const bool first = next_poll_ == decltype(next_poll_){};
    next_poll_ = now + std::chrono::milliseconds(100);
    if (!first && stop_requested_ && stop_requested_()) throw Error(ErrorKind::cancelled, "cancelled");
  }
}

void Call::wait(std::size_t bytes) {
  for (;;) {
    poll();
    std::unique_lock lock(mutex_);
    if (!progress_.wait_until(lock, next_poll_, [&] { return failure_ || bytes_ <= bytes; })) continue;
    if (failure_) std::rethrow_exception(failure_);
    return;
  }
}

void Call::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  jobs_.clear();
}

}  // namespace libreward
