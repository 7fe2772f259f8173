#include "embedding/workers.h"

#include <sched.h>

#include <algorithm>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <thread>
#include <vector>

#include "base/error.h"

namespace libreward {
namespace {

// New threads inherit the mask.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t signals;
    sigfillset(&signals);
    // These arise in the thread itself, and the host's crash handler should see them.
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&signals, fault);
    pthread_sigmask(SIG_BLOCK, &signals, &before_);
  }
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace

std::size_t usable_cores() {
  cpu_set_t allowed;
  std::size_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                          ? CPU_COUNT(&allowed)
                          : std::thread::hardware_concurrency();
  std::size_t quota = 0;
  std::size_t period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && period > 0) {
    cores = std::min(cores, (quota + period - 1) / period);
  }
  // Ray sets it to a worker's share of the CPUs, and torchrun and Slurm scripts set it too.
  if (const char* const limit = std::getenv("OMP_NUM_THREADS")) {
    if (const std::size_t threads = std::strtoul(limit, nullptr, 10); threads > 0)
      cores = std::min(cores, threads);
  }
  return std::max<std::size_t>(cores, 1);
}

// Not Asio's thread_pool, which waits for ever on the threads that it has if a further one cannot start.
struct Workers::Pool {
  boost::asio::io_context tasks;
  std::vector<std::jthread> threads;
  // Destroyed first, which lets the threads end when the tasks do.
  boost::asio::executor_work_guard<boost::asio::io_context::executor_type> open{tasks.get_executor()};
};

Workers::Workers(std::size_t threads) : pool_(std::make_unique<Pool>()) {
  const SignalsBlocked while_threads_start;
  try {
    while (pool_->threads.size() < threads)
      pool_->threads.emplace_back([&tasks = pool_->tasks] { tasks.run(); });
  } catch (const std::system_error& failure) {
    throw Error(ErrorKind::out_of_memory, "cannot start " + std::to_string(threads) + " threads (" +
                                              failure.what() + "): lower `threads` in the config");
  }
}

Workers::~Workers() = default;

void Workers::post(std::function<void()> task) { boost::asio::post(pool_->tasks, std::move(task)); }

}  // namespace libreward
