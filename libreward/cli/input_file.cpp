#include "cli/input_file.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <iostream>

#include "base/error.h"
#include "records/gzip_buffer.h"

namespace libreward {

InputFile::InputFile(const std::string& path, const std::string& name, std::shared_ptr<FieldMap> fields)
    : records_(path == "-" ? *std::cin.rdbuf() : file_, path == "-" ? "standard input" : name,
               std::move(fields)) {
  if (path == "-") return;
  if (file_.open(path, std::ios::in | std::ios::binary) == nullptr) {
    throw Error(ErrorKind::io, name + ": cannot read: " + std::strerror(errno));
  }
  is_regular_ = std::filesystem::is_regular_file(path);
  if (is_regular_ && !GzipBuffer::may_start(file_)) size_ = std::filesystem::file_size(path);
}

}  // namespace libreward
