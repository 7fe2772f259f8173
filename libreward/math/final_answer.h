#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "math/span.h"

// All of these take any bytes, in linear time.
namespace libreward {

struct FinalAnswer {
  // Several candidates, as in "\boxed{1} or \boxed{2}", are one answer: `span` covers them and `parts` has
  // each.
  Span span;
  std::vector<Span> parts;
  // How many different values it names, also within one box. More than one is a hedge, unless the problem has
  // that many solutions.
  std::size_t candidates = 1;
  std::vector<Span> earlier;  // What the text committed to before, in order.

  bool is_hedge() const { return candidates > 1; }
};

// The last answer that the text commits to: in a box or <answer> tags, or after `Answer:`, `Final Answer`,
// `####`, "the answer is" or their Chinese equivalents. Text after the thinking overrules text inside it, and
// thinking that was never closed has no answer.
std::optional<FinalAnswer> find_final_answer(std::string_view text);

// The same as text, from the first candidate to the last. Empty if there is none.
std::string_view final_answer_text(std::string_view text);

}  // namespace libreward
