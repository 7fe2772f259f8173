#pragma once

#include <cstddef>
#include <fstream>
#include <memory>
#include <optional>
#include <string>

#include "records/record_reader.h"

namespace libreward {

// The records of a file, or of standard input for "-".
class InputFile {
 public:
  // Messages call it `name`.
  InputFile(const std::string& path, const std::string& name, std::shared_ptr<FieldMap> fields);

  RecordReader& records() { return records_; }
  bool can_be_read_again() const { return is_regular_; }
  // Of its JSON, in bytes. Unknown for a pipe or a compressed file.
  std::optional<std::size_t> size() const { return size_; }

 private:
  std::filebuf file_;
  RecordReader records_;
  bool is_regular_ = false;
  std::optional<std::size_t> size_;
};

}  // namespace libreward
