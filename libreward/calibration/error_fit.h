#pragma once

#include <span>
#include <vector>

#include "reward/error_cues.h"

namespace libreward {

// A trace whose first error is known.
struct ErrorExample {
  std::span<const CuedPassage> passages;
  Span first_error;
};

// Whether the middle of either lies in the other, as labels may be coarser or finer than our steps.
bool points_at(Span guess, Span first_error);

// The weights under which the labelled passages are most likely, with a ridge towards `start`.
ErrorCues fit_error_cues(std::span<const ErrorExample> examples, const ErrorCues& start);

}  // namespace libreward
