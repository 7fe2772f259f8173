#include "cli/input_file.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <iostream>

#include "base/error.h"
#include "cli/python_module.h"

namespace libreward {
namespace {

bool is_parquet(const std::string& path) {
  std::string magic(4, '\0');
  std::ifstream(path, std::ios::binary).read(magic.data(), std::ssize(magic));
  return magic == "PAR1";
}

}  // namespace

std::shared_ptr<FieldMap> FieldOptions::map() {
  if (!map_) map_ = std::make_shared<FieldMap>(assignments);
  return map_;
}

InputFile::InputFile(const InputPath& path)
    : records_(path == "-" ? RecordReader(*std::cin.rdbuf(), "standard input", path.fields->map())
                           : RecordReader(file_, path, path.fields->map())) {
  if (path == "-") return;
  open(path);
  if (size_ && is_parquet(path)) convert_parquet(path);
}

void InputFile::open(const std::string& path) {
  if (file_.open(path, std::ios::in | std::ios::binary) == nullptr) {
    throw Error(ErrorKind::io, path + ": cannot read: " + std::strerror(errno));
  }
  if (std::filesystem::is_regular_file(path)) size_ = std::filesystem::file_size(path);
}

// Into a file without a name, which goes with the process however that ends. A row's number becomes its line.
void InputFile::convert_parquet(const std::string& path) {
  if (!has_python())
    throw Error(ErrorKind::io, path + ": Parquet needs the `reward` command that pip installs");
  const std::unique_ptr<std::FILE, decltype([](std::FILE* file) { std::fclose(file); })> lines(
      std::tmpfile());
  if (!lines || !run_python_module("libreward.parquet", path, fileno(lines.get()))) {
    throw Error(ErrorKind::io, path + ": cannot read it as Parquet");
  }
  file_.close();
  open("/proc/self/fd/" + std::to_string(fileno(lines.get())));
}

}  // namespace libreward
