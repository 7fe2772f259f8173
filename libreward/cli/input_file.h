#pragma once

#include <cstddef>
#include <fstream>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "records/record_reader.h"

namespace libreward {

// The --field options. Their map is made once, as it notes which sources any of the inputs had.
class FieldOptions {
 public:
  std::vector<std::string> assignments;

  std::shared_ptr<FieldMap> map();

 private:
  std::shared_ptr<FieldMap> map_;
};

// The path of a file of records, which carries the options that say how to read it.
struct InputPath : std::string {
  std::shared_ptr<FieldOptions> fields = std::make_shared<FieldOptions>();
};

// The records of a JSON or Parquet file, or of standard input for "-".
class InputFile {
 public:
  explicit InputFile(const InputPath& path);
  explicit InputFile(const std::string& path) : InputFile(InputPath{path}) {}

  RecordReader& records() { return records_; }
  // In bytes; a pipe has none.
  std::optional<std::size_t> size() const { return size_; }

 private:
  void open(const std::string& path);
  void convert_parquet(const std::string& path);

  std::filebuf file_;
  RecordReader records_;
  std::optional<std::size_t> size_;
};

}  // namespace libreward
