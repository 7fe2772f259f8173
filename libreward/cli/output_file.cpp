#include "cli/output_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <iostream>

#include "base/error.h"
#include "cli/terminal.h"

namespace libreward {
namespace {

namespace fs = std::filesystem;

// Empty where renaming makes no sense. Follows links, so that the rename replaces the file and not the link.
fs::path partial_of(const std::string& path) {
  if (path == "-" || (fs::exists(path) && !fs::is_regular_file(path))) return {};
  return fs::weakly_canonical(path) += ".partial";
}

}  // namespace

OutputFile::OutputFile(const std::string& path, Earlier earlier)
    : name_(path == "-" ? "standard output" : path), partial_(partial_of(path)) {
  const char* opened = partial_.empty() ? path.c_str() : partial_.c_str();
  descriptor_ =
      path == "-" ? dup(STDOUT_FILENO) : open(opened, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail();
  if (partial_.empty()) return;
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(descriptor_);
    throw Error(ErrorKind::io, name_ + ": another run is writing it");
  }
  if (earlier == Earlier::keep) return;
  if (!fs::is_empty(partial_) && fs::exists(partial_.native() + std::string(resume_suffix))) {
    close(descriptor_);
    throw Error(ErrorKind::io,
                partial_.native() + " holds results of `reward score`: delete it, or use another -o");
  }
  truncate(0);
}

OutputFile::~OutputFile() {
  const bool has_content = !partial_.empty() && lseek(descriptor_, 0, SEEK_END) > 0;
  close(descriptor_);
  if (partial_.empty()) return;
  if (has_content) {
    std::cerr << "reward: the results so far are in " << printable(partial_.native()) << '\n';
  } else {
    unlink(partial_.c_str());
  }
}

bool OutputFile::would_overwrite(const std::string& path, const fs::path& input) {
  std::error_code absent;
  return fs::is_regular_file(input, absent) &&
         (fs::equivalent(path == "-" ? "/dev/stdout" : path, input, absent) ||
          fs::equivalent(partial_of(path), input, absent) ||
          fs::equivalent(partial_of(path) += resume_suffix, input, absent));
}

bool OutputFile::is_terminal() const { return isatty(descriptor_) != 0; }

void OutputFile::truncate(std::size_t bytes) {
  if (ftruncate(descriptor_, static_cast<off_t>(bytes)) != 0) fail();
}

void OutputFile::write(std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = ::write(descriptor_, text.data(), text.size());
    if (count < 0) fail();
    text.remove_prefix(count);
  }
}

void OutputFile::finish() {
  if (partial_.empty()) return;
  const fs::path final_path = fs::path(partial_).replace_extension();
  if (fs::is_empty(partial_) && fs::exists(final_path) && !fs::is_empty(final_path)) {
    throw Error(ErrorKind::argument, "the input is empty, so " + name_ + " was left as it is");
  }
  if (fs::exists(final_path)) fs::permissions(partial_, fs::status(final_path).permissions());
  if (fsync(descriptor_) != 0 || std::rename(partial_.c_str(), final_path.c_str()) != 0) fail();
  partial_.clear();
}

void OutputFile::fail() const {
  throw Error(ErrorKind::io, name_ + ": cannot write: " + std::strerror(errno));
}

}  // namespace libreward
