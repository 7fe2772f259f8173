#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <memory>

namespace libreward {

// The cores that this process may use, by its affinity mask, its container's quota and OMP_NUM_THREADS.
std::size_t usable_cores();

// A pool of the library's own threads, which take none of the host's signals.
class Workers {
 public:
  explicit Workers(std::size_t threads);
  // Finishes what has been posted.
  ~Workers();

  // `task` must not throw.
  void post(std::function<void()> task);

  // Waits for the task, and passes on its result or exception.
  template <class Task>
  auto run(Task task) {
    const auto packaged = std::make_shared<std::packaged_task<decltype(task())()>>(std::move(task));
    auto result = packaged->get_future();
    post([packaged] { (*packaged)(); });
    return result.get();
  }

 private:
  struct Pool;
  std::unique_ptr<Pool> pool_;
};

}  // namespace libreward
