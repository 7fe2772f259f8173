#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <streambuf>
#include <string>

#include "records/reshape.h"

namespace libreward {

// Reads JSON objects one at a time, from JSON Lines or from one JSON array, gzipped or not. Never waits for
// input beyond the end of the object that it returns.
class RecordReader {
 public:
  RecordReader(std::streambuf& input, std::string source_name, std::shared_ptr<FieldMap> fields = nullptr);

  // Reshaped. The end of the rollouts fails if neither they nor the gold before them had some field's source.
  std::optional<Record> next(RecordKind kind = RecordKind::rollout);

  const std::string& source_name() const { return location_.source; }
  std::size_t bytes_read() const { return bytes_read_; }
  // The object that the latest record came from, as it was written.
  const std::string& latest_text() const { return latest_text_; }

  std::function<void()> after_first_record;

 private:
  enum class Layout { unknown, lines, array, closed_array };

  int take();
  bool take_if(char expected);
  void skip_space();
  bool reach_next_object();
  [[noreturn]] void refuse(bool is_first);
  std::string take_object();

  std::streambuf* input_;
  std::unique_ptr<std::streambuf> decompressed_;  // If not null, it is the input.
  std::string latest_text_;
  Location location_;
  std::shared_ptr<FieldMap> fields_;
  std::vector<Record> pending_;  // Made from the latest object, last first.
  bool has_records_ = false;
  std::size_t bytes_read_ = 0;
  Layout layout_ = Layout::unknown;
};

}  // namespace libreward
