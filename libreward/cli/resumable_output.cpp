#include "cli/resumable_output.h"

#include <array>
#include <iostream>

namespace libreward {

ResumableOutput::ResumableOutput(const std::string& path, std::string_view settings)
    : output_(path, OutputFile::Earlier::keep), settings_(hash_of(std::span(settings))) {
  if (output_.partial_path().empty()) return;
  checksums_path_ = output_.partial_path().native() + std::string(OutputFile::resume_suffix);
  checksums_.open(checksums_path_, std::ios::in | std::ios::app | std::ios::binary);
  earlier_lines_.open(output_.partial_path(), std::ios::binary);
}

ResumableOutput::~ResumableOutput() {
  std::error_code absent;
  if (std::filesystem::is_empty(checksums_path_, absent)) std::filesystem::remove(checksums_path_, absent);
}

Hash ResumableOutput::checksum(const Hash& rollout, std::string_view line) const {
  const std::array<Hash, 3> parts = {settings_, rollout, hash_of(std::span(line))};
  return hash_of(std::span<const Hash>(parts));
}

bool ResumableOutput::keep_line(const Hash& rollout) {
  if (!earlier_lines_.is_open()) return false;
  std::string line;
  Hash stored;
  const bool is_whole = std::getline(earlier_lines_, line).good();
  line += '\n';
  if (is_whole && checksums_.read(reinterpret_cast<char*>(&stored), sizeof stored) &&
      stored == checksum(rollout, line)) {
    ++lines_;
    kept_bytes_ += line.size();
    return true;
  }
  stop_resuming();
  return false;
}

void ResumableOutput::stop_resuming() {
  if (!earlier_lines_.is_open()) return;
  earlier_lines_.close();
  output_.truncate(kept_bytes_);
  checksums_.close();
  std::filesystem::resize_file(checksums_path_, lines_ * sizeof(Hash));
  checksums_.open(checksums_path_, std::ios::app | std::ios::binary);
  if (lines_ > 0) std::cerr << "reward: kept " << lines_ << " results of an earlier run\n";
}

void ResumableOutput::write(const Hash& rollout, std::string_view line) {
  output_.write(line);
  if (checksums_path_.empty()) return;
  // A checksum that cannot be written costs only the scoring of its line again.
  const Hash sum = checksum(rollout, line);
  checksums_.write(reinterpret_cast<const char*>(&sum), sizeof sum).flush();
}

void ResumableOutput::finish() {
  stop_resuming();
  output_.finish();
  if (!checksums_path_.empty()) std::filesystem::remove(checksums_path_);
}

}  // namespace libreward
