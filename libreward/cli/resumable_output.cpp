#include "cli/resumable_output.h"

#include <array>
#include <iostream>

#include "base/error.h"
#include "cli/terminal.h"

namespace libreward {
namespace {

namespace fs = std::filesystem;

fs::path checksums_of(fs::path lines) { return lines += OutputFile::resume_suffix; }

bool has_a_whole_line_after(const fs::path& path, std::size_t bytes) {
  std::ifstream file(path, std::ios::binary);
  std::string line;
  return std::getline(file.seekg(static_cast<std::streamoff>(bytes)), line).good();
}

}  // namespace

ResumableOutput::EarlierRun::EarlierRun(const fs::path& of_lines)
    : path(of_lines), lines(path, std::ios::binary), checksums(checksums_of(path), std::ios::binary) {}

ResumableOutput::ResumableOutput(const std::string& path, std::string_view settings)
    : output_(path, OutputFile::Earlier::keep), settings_(hash_of(std::span(settings))) {
  if (output_.partial_path().empty()) return;
  checksums_.open(checksums_of(output_.partial_path()), std::ios::app | std::ios::binary);
  earlier_.emplace(output_.partial_path());
}

ResumableOutput::~ResumableOutput() {
  if (output_.partial_path().empty()) return;
  std::error_code absent;
  const fs::path checksums = checksums_of(output_.partial_path());
  if (fs::is_empty(checksums, absent)) fs::remove(checksums, absent);
}

Hash ResumableOutput::checksum(const Hash& rollout, std::string_view line) const {
  const std::array<Hash, 3> parts = {settings_, rollout, hash_of(std::span(line))};
  return hash_of(std::span<const Hash>(parts));
}

std::string ResumableOutput::next_line(EarlierRun& run, const Hash& rollout) const {
  std::string line;
  Hash stored;
  const bool is_whole = std::getline(run.lines, line).good();
  line += '\n';
  const bool is_read = is_whole && run.checksums.read(reinterpret_cast<char*>(&stored), sizeof stored);
  return is_read && stored == checksum(rollout, line) ? line : "";
}

fs::path ResumableOutput::path_aside(int number) const {
  return output_.partial_path().native() + "." + std::to_string(number);
}

void ResumableOutput::take_back_a_run_that_starts_with(const Hash& rollout) {
  const auto starts_so = [&](const fs::path& path) {
    EarlierRun run(path);
    return !next_line(run, rollout).empty();
  };
  if (starts_so(output_.partial_path())) return;
  constexpr int runs_looked_at = 100;
  for (int number = runs_looked_at; number > 0; --number) {
    if (!starts_so(path_aside(number))) continue;
    cut_partial();
    earlier_.emplace(path_aside(number));
    return;
  }
}

bool ResumableOutput::keep_line(const Hash& rollout) {
  if (earlier_ && lines_ == 0) take_back_a_run_that_starts_with(rollout);
  if (!earlier_) return false;
  const std::string line = next_line(*earlier_, rollout);
  if (line.empty()) {
    stop_resuming();
    return false;
  }
  if (earlier_->path != output_.partial_path()) write(rollout, line);
  ++lines_;
  kept_bytes_ += line.size();
  return true;
}

void ResumableOutput::cut_partial() {
  const fs::path& partial = output_.partial_path();
  if (has_a_whole_line_after(partial, kept_bytes_)) {
    int number = 1;
    while (fs::exists(path_aside(number))) ++number;
    fs::copy_file(checksums_of(partial), checksums_of(path_aside(number)),
                  fs::copy_options::overwrite_existing);
    fs::copy_file(partial, path_aside(number));
    std::cerr << "reward: an earlier run had other rollouts, gold or settings; its results are now in "
              << printable(path_aside(number).native()) << '\n';
  }
  output_.truncate(kept_bytes_);
  fs::resize_file(checksums_of(partial), lines_ * sizeof(Hash));
}

void ResumableOutput::stop_resuming() {
  if (!earlier_) return;
  const fs::path source = earlier_->path;
  earlier_.reset();
  cut_partial();
  if (source != output_.partial_path() && !has_a_whole_line_after(source, kept_bytes_)) {
    fs::remove(source);
    fs::remove(checksums_of(source));
  }
  if (lines_ > 0) std::cerr << "reward: kept " << lines_ << " results of an earlier run\n";
}

void ResumableOutput::write(const Hash& rollout, std::string_view line) {
  output_.write(line);
  if (!checksums_.is_open()) return;
  // A checksum that cannot be written costs only the scoring of its line again.
  const Hash sum = checksum(rollout, line);
  checksums_.write(reinterpret_cast<const char*>(&sum), sizeof sum).flush();
}

void ResumableOutput::finish() {
  const fs::path partial = output_.partial_path();
  if (earlier_ && lines_ == 0 && !fs::is_empty(partial)) {
    throw Error(ErrorKind::argument, "the input is empty, and nothing was replaced");
  }
  stop_resuming();
  output_.finish();
  if (!partial.empty()) fs::remove(checksums_of(partial));
}

}  // namespace libreward
