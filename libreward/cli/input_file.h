#pragma once

#include <cstddef>
#include <fstream>
#include <optional>
#include <string>

#include "records/record_reader.h"

namespace libreward {

// The records of a file, or of standard input for "-".
class InputFile {
 public:
  explicit InputFile(const std::string& path);

  RecordReader& records() { return records_; }
  // In bytes; a pipe has none.
  std::optional<std::size_t> size() const { return size_; }

 private:
  std::filebuf file_;
  RecordReader records_;
  std::optional<std::size_t> size_;
};

}  // namespace libreward
