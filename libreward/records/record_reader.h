#pragma once

#include <cstddef>
#include <optional>
#include <streambuf>
#include <string>

#include "records/record.h"

namespace libreward {

inline constexpr std::size_t max_record_bytes = std::size_t{128} << 20;
inline constexpr int max_record_depth = 64;

// Reads JSON objects one at a time, from JSON Lines or from one JSON array, and never waits for input beyond
// the end of the object that it returns.
class RecordReader {
 public:
  RecordReader(std::streambuf& input, std::string source_name);

  std::optional<Record> next();

  const std::string& source_name() const { return location_.source; }
  std::size_t bytes_read() const { return bytes_read_; }

 private:
  enum class Layout { unknown, lines, array, closed_array };

  int take();
  bool take_if(char expected);
  void skip_space();
  bool reach_next_object();
  std::string take_object();

  std::streambuf& input_;
  Location location_;
  std::size_t bytes_read_ = 0;
  Layout layout_ = Layout::unknown;
};

}  // namespace libreward
