#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "text/segmenter.h"
#include "text/wordpiece.h"

namespace libreward {

// What becomes of a step with more tokens than the network reads.
enum class LongSteps { split, truncate };

struct Step {
  std::size_t start = 0;  // In bytes of the original text.
  std::size_t end = 0;
  std::string text;             // Without math markers and think tags.
  std::vector<TokenId> tokens;  // With the opening and closing token.
};

// Every later stage keeps something for each step, and 16 MiB can hold eight million.
inline constexpr std::size_t max_steps = 65536;

struct Steps {
  std::vector<Step> steps;
  std::size_t long_steps = 0;  // How many were split or truncated.
};

// The steps of any bytes, each of at most `max_tokens` tokens, which must be 3 or more. The pieces of a split
// step are steps of their own; a truncated step keeps its whole span and text. Whatever follows `max_steps`
// steps becomes one more, with the span and the tokens of all of it, however many, and no text.
Steps read_steps(std::string_view text, const WordPiece& tokenizer, LongSteps long_steps,
                 std::size_t max_tokens, FullStops full_stops = FullStops::latin);

}  // namespace libreward
