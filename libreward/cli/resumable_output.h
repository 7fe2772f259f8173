#pragma once

#include <cstddef>
#include <fstream>
#include <string>
#include <string_view>

#include "base/hash.h"
#include "cli/output_file.h"

namespace libreward {

// An OutputFile of one line per rollout that takes up what a killed or failed run left. NAME.partial.resume
// holds a checksum of the settings, the rollout and the result of each line, so a line is kept only if this
// run would have written the same.
class ResumableOutput {
 public:
  // `settings` is all that a line depends on besides its rollout.
  ResumableOutput(const std::string& path, std::string_view settings);
  ResumableOutput(const ResumableOutput&) = delete;
  ResumableOutput& operator=(const ResumableOutput&) = delete;
  ~ResumableOutput();

  bool is_terminal() const { return output_.is_terminal(); }
  // Whether the next line is there already. After the first no, the rest of the earlier run is gone.
  bool keep_line(const Hash& rollout);
  void write(const Hash& rollout, std::string_view line);
  void finish();

 private:
  Hash checksum(const Hash& rollout, std::string_view line) const;
  void stop_resuming();

  OutputFile output_;
  Hash settings_;
  std::filesystem::path checksums_path_;  // Empty for a stream or a device.
  std::fstream checksums_;
  std::ifstream earlier_lines_;  // Open while resuming.
  std::size_t lines_ = 0;
  std::size_t kept_bytes_ = 0;
};

}  // namespace libreward
