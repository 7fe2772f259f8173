#include "cli/input_file.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <iostream>

#include "error.h"

namespace libreward {

InputFile::InputFile(const std::string& path)
    : records_(path == "-" ? RecordReader(*std::cin.rdbuf(), "standard input") : RecordReader(file_, path)) {
  if (path == "-") return;
  if (file_.open(path, std::ios::in | std::ios::binary) == nullptr) {
    throw Error(ErrorKind::io, path + ": cannot read: " + std::strerror(errno));
  }
  if (std::filesystem::is_regular_file(path)) size_ = std::filesystem::file_size(path);
}

}  // namespace libreward
