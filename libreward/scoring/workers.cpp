#include "scoring/workers.h"

#include <sched.h>

#include <algorithm>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <csignal>
#include <fstream>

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
  return std::max<std::size_t>(cores, 1);
}

struct Workers::Pool : boost::asio::thread_pool {
  using thread_pool::thread_pool;
};

Workers::Workers(std::size_t threads) {
  const SignalsBlocked while_threads_start;
  pool_ = std::make_unique<Pool>(threads);
}

Workers::~Workers() { pool_->join(); }

void Workers::post(std::function<void()> task) { boost::asio::post(pool_->get_executor(), std::move(task)); }

}  // namespace libreward
