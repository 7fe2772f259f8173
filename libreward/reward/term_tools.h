#pragma once

#include <functional>
#include <vector>

#include "reward/term.h"

// What several terms share.
namespace libreward {

// Natural logarithms of a term: one for each prefix of the trace, the empty one first, or one for the whole.
using LogValues = std::vector<double>;

// The best solution's values, the mean of the siblings' values, or the mean of those two. A mean does not
// depend on how many siblings are right, which a best would. Neutral if there is no reference.
Measure against_references(const TermInput& input, const std::function<LogValues(const Reference&)>& compare);

// From 0 for a reference that derives nothing towards 1, so that having nothing to compare is neutral.
double say_of(const Reference& reference, const TermInput& input);

// The tokens of a step without the opening and closing one, and at least 1.
double tokens_of(const Step& step);

}  // namespace libreward
