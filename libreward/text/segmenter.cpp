#include "text/segmenter.h"

#include <array>

#include "text/utf8.h"

namespace libreward {
namespace {

// As in Python's str.splitlines.
constexpr bool is_line_end(char32_t c) {
  return (c >= '\n' && c <= '\r') || (c >= 0x1C && c <= 0x1E) || c == 0x85 || c == 0x2028 || c == 0x2029;
}

// As in Python's str.isspace.
constexpr bool is_white_space(char32_t c) {
  return is_line_end(c) || c == ' ' || c == '\t' || c == 0x1F || c == 0xA0 || c == 0x1680 ||
         (c >= 0x2000 && c <= 0x200A) || c == 0x202F || c == 0x205F || c == 0x3000;
}

// Bytes that can neither begin a marker nor end a step, and so are copied in runs.
constexpr auto is_plain = [] {
  std::array<bool, 256> plain{};
  for (char32_t c = ' '; c < 0x80; ++c) plain[c] = c != '\\' && c != '$' && c != '<' && c != '.';
  return plain;
}();

// The length of the marker at `position`, or 0.
std::size_t marker_bytes(std::string_view source, std::size_t position) {
  const std::string_view rest = source.substr(position);
  if (rest.starts_with('$')) return 1;
  if (rest.starts_with('\\')) {
    const char next = rest.size() > 1 ? rest[1] : '\0';
    return next == '(' || next == ')' || next == '[' || next == ']' ? 2 : 1;
  }
  for (const std::string_view tag : {"<think>", "</think>"}) {
    if (rest.starts_with(tag)) return tag.size();
  }
  return 0;
}

std::size_t after_markers(std::string_view source, std::size_t position) {
  while (const std::size_t bytes = marker_bytes(source, position)) position += bytes;
  return position;
}

std::size_t after_plain_run(std::string_view source, std::size_t position) {
  while (position < source.size() && is_plain[static_cast<unsigned char>(source[position])]) ++position;
  return position;
}

}  // namespace

std::optional<Segment> Segmenter::next() {
  Segment segment;
  std::size_t trimmed_size = 0;
  cleaned_.clear();
  while ((position_ = after_markers(source_, position_)) < source_.size()) {
    const std::size_t start = position_;
    const CodePoint first = first_code_point(source_.substr(start));
    position_ += first.bytes;
    if (is_white_space(first.value)) {
      if (cleaned_.empty()) continue;
      if (is_line_end(first.value) || cleaned_.back() == '.') break;
      cleaned_.append(source_.substr(start, first.bytes));
      continue;
    }
    if (cleaned_.empty()) segment.start = start;
    const bool ends_step = first.value == U'。' && full_stops_ == FullStops::any;
    if (first.value != '.' && !ends_step) position_ = after_plain_run(source_, position_);
    const std::string_view run = source_.substr(start, position_ - start);
    const std::size_t visible = run.find_last_not_of(' ') + 1;
    segment.end = start + visible;
    trimmed_size = cleaned_.size() + visible;
    cleaned_.append(run);
    if (ends_step) break;
  }
  if (cleaned_.empty()) return std::nullopt;
  segment.text = std::string_view(cleaned_).substr(0, trimmed_size);
  return segment;
}

bool has_line_end(std::string_view text) {
  while (!text.empty()) {
    const CodePoint first = first_code_point(text);
    if (is_line_end(first.value)) return true;
    text.remove_prefix(first.bytes);
  }
  return false;
}

std::size_t source_offset(std::string_view source, std::size_t kept) {
  std::size_t position = after_markers(source, 0);
  for (; kept > 0 && position < source.size(); --kept) position = after_markers(source, position + 1);
  return position;
}

}  // namespace libreward
