#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "reward/derivation.h"
#include "reward/error_cues.h"

// Guesses where a trace first goes wrong: a softmax over its passages, and then over that passage's steps.
namespace libreward {

// The paragraphs of a trace, or its lines if it has no blank one.
std::vector<CuedPassage> passages_of(const ParsedText& trace, const Derivation& derivation);

// A step of the trace, which must have one.
std::size_t likely_error_step(const ParsedText& trace, const Derivation& derivation,
                              const ErrorCues& weights);

}  // namespace libreward
