#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace libreward {

inline constexpr std::size_t max_record_bytes = std::size_t{128} << 20;
inline constexpr int max_record_depth = 64;

// The start of a user's text, for a message.
std::string shortened(const std::string& text);

// Of its ASCII letters.
std::string lower_case(std::string text);

// Adds a blank line and `paragraph`, unless either text is empty.
void append_paragraph(std::string& text, const std::string& paragraph);

// Whether a text is a result alone, such as `\frac{1}{2}` or `x = 3`, and shows no work.
bool is_bare_answer(std::string_view text);

// A line of an input, counted from 1.
struct Location {
  std::string source;
  std::size_t line = 1;

  std::string text() const { return source + ":" + std::to_string(line); }
  // Throws an argument Error that reads "source:line: cause".
  [[noreturn]] void fail(const std::string& cause) const;
};

// One JSON object. A null field counts as absent, and a field of the wrong type fails at the record's
// location.
class Record {
 public:
  struct Fields;

  Record(const std::string& json_text, Location location);
  Record(std::unique_ptr<Fields> fields, Location location);
  Record(Record&&) noexcept;
  Record& operator=(Record&&) noexcept;
  ~Record();

  const Location& location() const { return location_; }
  Fields& fields() { return *fields_; }
  const Fields& fields() const { return *fields_; }

  // Null counts as present here.
  bool has(const char* field) const;
  // Whether `field` is missing, and the record has one of the names that public files give it.
  bool has_under_another_name(const char* field) const;
  // Whether a field that nothing reads holds a text that could be a worked solution.
  bool may_hold_a_solution() const;
  // The fields that the map has read.
  const std::vector<std::string>& sources() const;
  // Says that `field` is missing, what the record has instead, and which field map would mend that.
  std::string describe_missing(const char* field) const;

  std::string text(const char* field) const;
  // A list of texts, or a single one.
  std::vector<std::string> texts(const char* field) const;
  // Right or wrong, from a Boolean, 1, 0 or -1, quoted or not.
  std::optional<bool> verdict(const char* field) const;
  // As a verdict, but any number from 0 to 1 counts for itself.
  std::optional<double> credit(const char* field) const;
  // The members of an object of numbers, in the order of their names. A null is NaN.
  std::vector<std::pair<std::string, double>> numbers(const char* field) const;
  // The value for comparing: 7, 7.0, "7" and [7] have the same label.
  std::optional<std::string> label(const char* field) const;
  // The value for copying into output, as JSON.
  std::string json(const char* field) const;

 private:
  std::unique_ptr<Fields> fields_;
  Location location_;
};

}  // namespace libreward
