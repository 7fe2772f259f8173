#include "cli/progress_bar.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <sstream>

namespace libreward {
namespace {

constexpr std::size_t bar_columns = 20;
constexpr std::chrono::milliseconds redraw_interval(100);
constexpr const char* erase_line = "\r\033[K";

std::string minutes_and_seconds(double seconds) {
  const long whole = std::lround(seconds);
  std::ostringstream text;
  text << whole / 60 << ':' << std::setfill('0') << std::setw(2) << whole % 60;
  return text.str();
}

}  // namespace

ProgressBar::ProgressBar(std::string device, std::optional<std::size_t> total_bytes)
    : device_(std::move(device)), total_bytes_(total_bytes), enabled_(isatty(STDERR_FILENO) != 0) {
  draw(0);
}

void ProgressBar::advance(std::size_t done_bytes) {
  ++rollouts_;
  if (!drawn_at_ || Clock::now() - *drawn_at_ >= redraw_interval) draw(done_bytes);
}

void ProgressBar::erase() {
  if (drawn_at_) std::cerr << erase_line;
  drawn_at_.reset();
}

void ProgressBar::draw(std::size_t done_bytes) {
  if (!enabled_) return;
  drawn_at_ = Clock::now();
  const double elapsed = std::chrono::duration<double>(*drawn_at_ - start_).count();
  std::ostringstream line;
  line << erase_line << rollouts_ << " scored on " << device_ << " in " << minutes_and_seconds(elapsed);
  if (total_bytes_ && done_bytes > 0) {
    const double share = std::min(1.0, static_cast<double>(done_bytes) / static_cast<double>(*total_bytes_));
    const std::size_t filled = std::lround(share * bar_columns);
    line << "  [" << std::string(filled, '#') << std::string(bar_columns - filled, '.') << "] "
         << static_cast<int>(100 * share) << "%, " << minutes_and_seconds(elapsed / share - elapsed)
         << " left";
  }
  std::cerr << line.str();
}

}  // namespace libreward
