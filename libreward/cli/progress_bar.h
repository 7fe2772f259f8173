#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>

namespace libreward {

// One line on standard error, if that is a terminal. Progress goes by bytes, since the number of rollouts in
// a stream is unknown and their cost follows their size.
class ProgressBar {
 public:
  ProgressBar(std::string device, std::optional<std::size_t> total_bytes);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  // Counts one more rollout.
  void advance(std::size_t done_bytes);
  // Frees the line for other output, until the next advance().
  void erase();

 private:
  using Clock = std::chrono::steady_clock;

  void draw(std::size_t done_bytes);

  std::string device_;
  std::optional<std::size_t> total_bytes_;
  bool enabled_;
  std::size_t rollouts_ = 0;
  Clock::time_point start_ = Clock::now();
  std::optional<Clock::time_point> drawn_at_;
};

}  // namespace libreward
