#pragma once

#include <cstddef>
#include <string_view>

#include "records/wording.h"

// Whether a prompt sets a known problem, as opposed to one that only contains its words.
namespace libreward {

// Bytes [start, end) of a Wording's text.
struct Passage {
  std::size_t start = 0;
  std::size_t end = 0;
};

// The prompt's own text for a passage of its wording, with the markup and figures at both ends.
std::string_view original_of(std::string_view prompt, const Wording& wording, Passage passage);

// Whether the passage is the whole problem: the rest of its line and all later lines only say how to answer.
// Earlier lines are free, since they hold system prompts and worked examples.
bool is_whole_problem(std::string_view prompt, const Wording& wording, Passage passage);

// A weaker test, for a problem that an id points to: it is not short, and what follows may be hints or
// choices, but asks for nothing more.
bool is_last_task(std::string_view prompt, const Wording& wording, Passage passage);

// Whether the prompt has all the problem's numbers in order, and nearly all of its text.
bool is_lightly_reworded(const Wording& prompt, const Wording& problem);

}  // namespace libreward
