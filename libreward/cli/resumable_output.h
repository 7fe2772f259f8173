#pragma once

#include <cstddef>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

#include "base/hash.h"
#include "cli/output_file.h"

namespace libreward {

// An OutputFile of one line per rollout that takes up what a killed or failed run left. NAME.partial.resume
// holds a checksum of the settings, the rollout and the result of each line, so a line is kept only if this
// run would have written the same. Results that it would not have written move to NAME.partial.1, .2 and so
// on, where a later run looks for them too.
class ResumableOutput {
 public:
  // `settings` is all that a line depends on besides its rollout.
  ResumableOutput(const std::string& path, std::string_view settings);
  ResumableOutput(const ResumableOutput&) = delete;
  ResumableOutput& operator=(const ResumableOutput&) = delete;
  ~ResumableOutput();

  bool is_terminal() const { return output_.is_terminal(); }
  // Whether the next line is there already. After the first no, so are all further answers.
  bool keep_line(const Hash& rollout);
  void write(const Hash& rollout, std::string_view line);
  void finish();

 private:
  // The lines of an earlier run, with their checksums.
  struct EarlierRun {
    explicit EarlierRun(const std::filesystem::path& path);

    std::filesystem::path path;
    std::ifstream lines;
    std::ifstream checksums;
  };

  Hash checksum(const Hash& rollout, std::string_view line) const;
  // Empty unless it is the line for that rollout.
  std::string next_line(EarlierRun& run, const Hash& rollout) const;
  std::filesystem::path path_aside(int number) const;
  void take_back_a_run_that_starts_with(const Hash& rollout);
  // Drops all after the lines kept. If any is whole, a copy of the partial file is set aside first.
  void cut_partial();
  void stop_resuming();

  OutputFile output_;
  Hash settings_;
  std::ofstream checksums_;            // Not open for a stream or a device.
  std::optional<EarlierRun> earlier_;  // While resuming.
  std::size_t lines_ = 0;
  std::size_t kept_bytes_ = 0;
};

}  // namespace libreward
