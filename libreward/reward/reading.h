#pragma once

#include <cstdint>
#include <vector>

#include "config/config.h"
#include "embedding/embedder.h"
#include "reward/rollout.h"
#include "text/steps.h"

namespace libreward {

// A text as steps. Steps with the same tokens are one point.
struct ReadText {
  static constexpr std::uint32_t unread = UINT32_MAX;

  std::vector<Step> steps;
  std::vector<std::uint32_t> points;  // For each step; `unread` for new steps past the limits.
  std::size_t long_steps = 0;
  bool cut = false;  // Whether any step is unread.
};

// A rollout as the network sees it. The trace's points are numbered by first appearance, and the points of
// the problem and the solutions likewise, from 0 again.
struct Reading {
  ReadText trace;
  ReadText problem;
  std::vector<ReadText> solutions;  // Those that have steps.
  std::size_t trace_points = 0;
  std::vector<EmbeddingRequest::Step> points;  // The trace's, then the others. They refer to the steps above.
};

Reading read_rollout(const Rollout& rollout, const Config& config, const WordPiece& tokenizer,
                     std::size_t max_step_tokens);

// About how much a rollout occupies until its result is delivered, with vectors of `width` values.
std::size_t bytes_held(const Rollout& rollout, const Reading& reading, std::size_t width);

}  // namespace libreward
