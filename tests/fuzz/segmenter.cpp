#include "text/segmenter.h"

#include <algorithm>
#include <string>
#include <vector>

#include "target.h"
#include "text/utf8.h"

namespace libreward {
namespace {

std::vector<std::string> segment_texts(std::string_view source) {
  std::vector<std::string> texts;
  for (Segmenter segmenter(source); const auto segment = segmenter.next();) texts.emplace_back(segment->text);
  return texts;
}

std::string with_crlf(std::string_view source) {
  std::string converted;
  for (const char byte : source) converted += byte == '\n' ? std::string("\r\n") : std::string(1, byte);
  return converted;
}

}  // namespace

void check_properties(std::string_view input) {
  std::vector<std::size_t> bounds = {0};
  for (Segmenter segmenter(input); const auto segment = segmenter.next();) {
    const auto [start, end, text] = *segment;
    require(bounds.back() <= start && start < end && end <= input.size(), "spans ascend inside the source");
    require(!text.empty() && text.front() != ' ' && text.back() != ' ', "a step is trimmed");
    require(text.find_first_of("\n\r$\\") == text.npos && text.find(". ") == text.npos,
            "a step has no marker, line end or sentence end");
    const std::string_view span = input.substr(start, end - start);
    require(segment_texts(span) == std::vector{std::string(text)}, "a span alone gives its step");
    require(source_offset(span, text.size() - 1) == span.size() - 1, "a step's last byte ends its span");
    bounds.insert(bounds.end(), {start, end});
  }
  const std::vector<std::size_t> offsets = code_point_offsets(input, bounds);
  for (std::size_t i = 1; i < bounds.size(); ++i) {
    const std::size_t bytes = bounds[i] - bounds[i - 1];
    const std::size_t code_points = offsets[i] - offsets[i - 1];
    require(code_points <= bytes && bytes <= 4 * code_points, "a code point has one to four bytes");
  }
  require(segment_texts(with_crlf(input)) == segment_texts(input), "CRLF changes no step");
}

}  // namespace libreward
