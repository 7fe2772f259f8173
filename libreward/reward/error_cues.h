#pragma once

#include <array>
#include <string_view>

#include "math/span.h"

namespace libreward {

// What hints that a passage holds a trace's first error. docs/reward.md describes each.
inline constexpr std::array<std::string_view, 12> error_cue_names = {"tokens",
                                                                     "first",
                                                                     "position",
                                                                     "fails",
                                                                     "fails_earlier",
                                                                     "unmatched",
                                                                     "unmatched_share",
                                                                     "verified",
                                                                     "unmatched_earlier",
                                                                     "doubtful_earlier",
                                                                     "matched",
                                                                     "matched_later"};

// Values or weights, in the order of their names.
using ErrorCues = std::array<double, error_cue_names.size()>;

struct CuedPassage {
  Span span;
  ErrorCues cues{};
};

}  // namespace libreward
