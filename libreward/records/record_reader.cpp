#include "records/record_reader.h"

#include <algorithm>
#include <ios>

#include "base/error.h"
#include "records/gzip_buffer.h"
#include "records/other_formats.h"

namespace libreward {
namespace {

constexpr int end_of_input = std::streambuf::traits_type::eof();

}  // namespace

RecordReader::RecordReader(std::streambuf& input, std::string source_name, std::shared_ptr<FieldMap> fields)
    : input_(&input), location_{std::move(source_name)}, fields_(std::move(fields)) {}

std::optional<Record> RecordReader::next(RecordKind kind) try {
  while (pending_.empty()) {
    if (!reach_next_object()) {
      const bool is_a_file = fields_ && fields_->origin == MapOrigin::command_line;
      if (is_a_file && has_records_ && kind == RecordKind::rollout) fields_->check_used();
      return std::nullopt;
    }
    Location start = location_;
    latest_text_ = take_object();
    pending_ = reshape(Record(latest_text_, std::move(start)), kind, fields_.get());
    std::ranges::reverse(pending_);
    if (!std::exchange(has_records_, true) && after_first_record) after_first_record();
  }
  Record record = std::move(pending_.back());
  pending_.pop_back();
  return record;
} catch (const std::ios_base::failure& failure) {
  throw Error(ErrorKind::io, location_.source + ": cannot read: " + failure.code().message());
}

int RecordReader::take() {
  const int byte = input_->sbumpc();
  ++bytes_read_;
  if (byte == '\n') ++location_.line;
  return byte;
}

bool RecordReader::take_if(char expected) {
  if (input_->sgetc() != static_cast<unsigned char>(expected)) return false;
  take();
  return true;
}

// A byte-order mark counts as space, because joining files leaves theirs between records.
void RecordReader::skip_space() {
  while (take_if(' ') || take_if('\n') || take_if('\r') || take_if('\t') ||
         (take_if('\xEF') && take_if('\xBB') && take_if('\xBF'))) {
  }
}

bool RecordReader::reach_next_object() {
  const bool first = layout_ == Layout::unknown;
  if (first && GzipBuffer::may_start(*input_)) {
    decompressed_ = std::make_unique<GzipBuffer>(*input_, location_.source);
    input_ = decompressed_.get();
  }
  skip_space();
  if (first) layout_ = take_if('[') ? Layout::array : Layout::lines;
  if (layout_ == Layout::array) {
    skip_space();
    if (take_if(']')) {
      layout_ = Layout::closed_array;
    } else if (!first && !take_if(',')) {
      location_.fail("malformed JSON: expected ',' or ']' after a record");
    }
    skip_space();
  }
  const int byte = input_->sgetc();
  if (byte == end_of_input && layout_ != Layout::array) return false;
  if (layout_ == Layout::closed_array) location_.fail("malformed JSON: text after the end of the array");
  if (byte == ']' && layout_ == Layout::array)
    location_.fail("malformed JSON: a comma before the closing ']'");
  if (byte != '{') refuse(first && layout_ == Layout::lines);
  return true;
}

void RecordReader::refuse(bool is_first) {
  const Location start = location_;
  constexpr std::size_t enough_bytes = 512;
  std::string line;
  do {
    const int byte = take();
    if (byte == end_of_input || byte == '\n') break;
    line += static_cast<char>(byte);
  } while (is_first && line.size() < enough_bytes);
  if (const std::optional<std::string> format = is_first ? describe_other_format(line) : std::nullopt) {
    throw Error(ErrorKind::argument, start.source + ": " + *format);
  }
  const bool is_printable = !line.empty() && line.front() > ' ' && line.front() < 0x7F;
  start.fail("expected a JSON object" + (is_printable ? ", not '" + line.substr(0, 1) + "'" : "") +
             "; the input must be JSON Lines or an array, in UTF-8");
}

// Only finds where the object ends. A broken one ends early, for the parser to say what is wrong with it.
std::string RecordReader::take_object() {
  const Location start = location_;
  std::string text;
  int depth = 0;
  bool in_string = false;
  bool escaped = false;
  do {
    const int byte = take();
    const bool cut_off =
        byte == end_of_input ||
        (byte == '\n' && (in_string || (layout_ == Layout::lines && input_->sgetc() == '{')));
    if (cut_off) break;
    text += static_cast<char>(byte);
    if (in_string) {
      in_string = escaped || byte != '"';
      escaped = !escaped && byte == '\\';
    } else {
      in_string = byte == '"';
      if (byte == '{' || byte == '[') ++depth;
      if (byte == '}' || byte == ']') --depth;
    }
    if (depth > max_record_depth)
      start.fail("nested more than " + std::to_string(max_record_depth) + " deep");
    if (text.size() > max_record_bytes) {
      start.fail("the record is longer than " + std::to_string(max_record_bytes >> 20) + " MiB");
    }
  } while (depth > 0);
  if (text.starts_with(std::string_view("{\0", 2))) start.fail("this is UTF-16 or UTF-32: save it in UTF-8");
  text.erase(text.find_last_not_of(" \t\r\n") + 1);
  return text;
}

}  // namespace libreward
