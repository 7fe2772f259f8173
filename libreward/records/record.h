#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace libreward {

// A line of an input, counted from 1.
struct Location {
  std::string source;
  std::size_t line = 1;

  // Throws an argument Error that reads "source:line: cause".
  [[noreturn]] void fail(const std::string& cause) const;
};

// One JSON object. A null field counts as absent, and a field of the wrong type fails at the record's
// location.
class Record {
 public:
  Record(const std::string& json_text, Location location);
  Record(Record&&) noexcept;
  Record& operator=(Record&&) noexcept;
  ~Record();

  const Location& location() const { return location_; }

  // Null counts as present here.
  bool has(const char* field) const;
  // Says that `field` is missing and what the record has instead.
  std::string describe_missing(const char* field) const;

  std::string text(const char* field) const;
  // A list of texts, or a single one.
  std::vector<std::string> texts(const char* field) const;
  // Right or wrong, from a Boolean, 1, 0 or -1, quoted or not.
  std::optional<bool> verdict(const char* field) const;
  // The value for comparing: 7, 7.0 and "7" have the same label.
  std::optional<std::string> label(const char* field) const;
  // The value for copying into output, as JSON.
  std::string json(const char* field) const;

 private:
  struct Fields;
  std::unique_ptr<Fields> fields_;
  Location location_;
};

}  // namespace libreward
