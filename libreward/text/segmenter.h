#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace libreward {

struct Segment {
  // The bytes of the source from the first to the last character of `text`.
  std::size_t start = 0;
  std::size_t end = 0;
  // Without math markers and think tags. Valid until the segmenter moves on.
  std::string_view text;
};

// Whether the ideographic full stop `。` also ends a step, which it does not in the paper.
enum class FullStops { latin, any };

// Algorithm 1 of the paper, on any bytes, in one pass.
class Segmenter {
 public:
  explicit Segmenter(std::string_view source, FullStops full_stops = FullStops::latin)
      : source_(source), full_stops_(full_stops) {}

  std::optional<Segment> next();

 private:
  std::string_view source_;
  FullStops full_stops_;
  std::size_t position_ = 0;
  std::string cleaned_;
};

bool has_line_end(std::string_view text);

// Where in `source` lies the byte that has `kept` bytes before it once the markers are gone.
std::size_t source_offset(std::string_view source, std::size_t kept);

}  // namespace libreward
