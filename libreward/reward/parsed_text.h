#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/hash.h"
#include "reward/claims.h"
#include "reward/conclusion.h"
#include "reward/settings.h"
#include "text/steps.h"

namespace libreward {

// With `max_exact_points`, it bounds the work for a trace, and again for its problem and solutions together.
inline constexpr std::size_t max_distinct_tokens = 262144;

// What the encoder embeds: all steps of a text that have the same tokens.
struct Point {
  Hash key;
  std::uint32_t first_step = 0;
};

// All that is known of a trace, a problem or a solution before it is embedded.
struct ParsedText {
  static constexpr std::uint32_t unread = UINT32_MAX;

  std::string source;
  std::vector<Step> steps;
  std::vector<Point> points;            // In the order of their first steps.
  std::vector<std::uint32_t> point_of;  // For each step; `unread` for new steps past the limits.
  TextClaims claims;                    // Of the steps that are read and repeat no earlier one.
  std::optional<Conclusion> conclusion;
  std::size_t distinct_tokens = 0;
  std::size_t long_steps = 0;
  bool cut = false;  // Whether any step is unread.

  // Whether the step is read, and no earlier step has its tokens.
  bool is_first(std::size_t step) const {
    return point_of[step] != unread && points[point_of[step]].first_step == step;
  }
  // About how much memory it takes.
  std::size_t bytes() const;
};

// Turns texts into steps, as the settings and the encoder require.
struct TextParser {
  const RewardSettings& settings;
  const WordPiece& tokenizer;
  std::size_t max_step_tokens;

  ParsedText operator()(std::string_view text) const;
};

}  // namespace libreward
