#include <cmath>

#include "reward/term.h"

namespace libreward::terms {
namespace {

// Characters past `allowed`, counted alike with either line end and with accents composed or not.
double excess_characters(std::string_view text, double allowed) {
  if (static_cast<double>(text.size()) <= allowed) return 0;
  double characters = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const bool continues = (byte & 0xC0) == 0x80;
    const bool accent = byte == 0xCC || byte == 0xCD;
    characters += continues || accent || text.substr(i).starts_with("\r\n") ? 0 : 1;
  }
  return std::max(characters - allowed, 0.0);
}

// What the segmenter and the tokenizer erase, in tokens. Ordinary layout and one pair of think tags are free.
double erased_tokens(std::string_view trace, std::span<const Step> steps) {
  constexpr double free_characters = 32;
  double excess = 0;
  std::ptrdiff_t think_tags = 0;
  std::size_t position = 0;
  const auto pass_gap = [&](std::size_t end) {
    const std::string_view gap = trace.substr(position, end - position);
    excess += excess_characters(gap, free_characters);
    think_tags += std::ranges::count(gap, '<');
  };
  for (const Step& step : steps) {
    pass_gap(step.start);
    excess += excess_characters(trace.substr(step.start, step.end - step.start),
                                free_characters + 12 * tokens_of(step));
    position = step.end;
  }
  pass_gap(trace.size());
  const auto markers = std::ranges::count(trace, '$') + std::ranges::count(trace, '\\');
  return excess / 4 + static_cast<double>(markers) / 16 +
         static_cast<double>(std::max<std::ptrdiff_t>(think_tags - 2, 0));
}

}  // namespace

Measure focus(const TermInput& input, const NamedNumbers& parameters) {
  const std::span<const Step> steps = input.trace.steps;
  const double useful_share = (useful_tokens(steps, input.relevance) + 0.1) /
                              (all_tokens(steps) + 0.1 + erased_tokens(input.text, steps));
  // It levels off above the share of an honest trace, so that pruning one to its key steps gains little.
  return {useful_share / std::hypot(useful_share, parameters.at("ample_share"))};
}

}  // namespace libreward::terms
