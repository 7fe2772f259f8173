#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace libreward {

// Standard output for "-", else a file. A regular file grows as NAME.partial and takes its name in finish(),
// so a failed or killed run neither leaves half a file under that name nor loses what it had written.
class OutputFile {
 public:
  // What becomes of the NAME.partial of an earlier run.
  enum class Earlier { discard, keep };
  // Follows NAME.partial in the name of the file that says how to resume.
  static constexpr std::string_view resume_suffix = ".resume";

  // Fails if another run is writing the same file.
  explicit OutputFile(const std::string& path, Earlier earlier = Earlier::discard);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  // If unfinished, says where the output so far is.
  ~OutputFile();

  static bool would_overwrite(const std::string& path, const std::filesystem::path& input);

  bool is_terminal() const;
  const std::filesystem::path& partial_path() const { return partial_; }
  // Writing goes on after the first `bytes` of the partial file.
  void truncate(std::size_t bytes);
  // Unbuffered, so that a reader at the other end of a pipe gets each result at once.
  void write(std::string_view text);
  // Fails rather than replace a file with nothing.
  void finish();

 private:
  [[noreturn]] void fail() const;

  std::string name_;
  std::filesystem::path partial_;  // Empty for a stream or a device, and once finished.
  int descriptor_ = -1;
};

}  // namespace libreward
