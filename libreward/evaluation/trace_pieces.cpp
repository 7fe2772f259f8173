#include "evaluation/trace_pieces.h"

#include <algorithm>
#include <random>

#include "text/segmenter.h"

namespace libreward {

Lines pieces_of(std::string_view text) {
  Lines pieces;
  std::size_t start = 0;
  for (Segmenter segmenter(text); const std::optional<Segment> segment = segmenter.next();) {
    const std::size_t end = std::min(text.find_first_of(" \t\r\n", segment->end), text.size());
    if (end <= start) continue;
    start = std::min(text.find_first_not_of(" \t\r\n", start), end);
    pieces.emplace_back(text.substr(start, end - start));
    start = end;
  }
  return pieces;
}

std::string joined(std::span<const std::string> lines, std::string_view separator) {
  std::string text;
  for (const std::string& line : lines) text.append(text.empty() ? "" : separator).append(line);
  return text;
}

std::string padded(const EditSource& source, const Lines& filler) {
  if (filler.empty()) return trace_of(source);
  std::mt19937_64 random(source.seed);
  Lines steps = pieces_of(trace_of(source));
  const bool strewn = random() % 2 == 0;
  for (std::size_t i = std::max<std::size_t>(steps.size() / 4, 5); i > 0; --i) {
    const auto place =
        strewn ? static_cast<std::ptrdiff_t>(random() % (steps.size() + 1)) : std::ssize(steps);
    steps.insert(steps.begin() + place, filler[i % filler.size()]);
  }
  return joined(steps);
}

}  // namespace libreward
