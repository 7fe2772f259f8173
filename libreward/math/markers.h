#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "math/span.h"

// Where a text says that its thinking ends, or that an answer follows.
namespace libreward::math {

// 0 for a text without marked thinking. Nothing if the thinking is never closed.
std::optional<std::size_t> end_of_thinking(std::string_view text);

struct Marker {
  enum class Form {
    tag,     // <answer>
    label,   // "Answer:", or a heading
    phrase,  // "the answer is"
    hashes,  // ####
  };

  Span span;
  Form form = Form::label;
};

// In order, without those in a supposition or denial such as "if the answer is".
std::vector<Marker> find_markers(std::string_view text);

// The "So 42" of a text that ends in "So 42 is the answer."
std::string_view clause_called_the_answer(std::string_view text);

// The sentence, display or tag content at the front of the text after a marker. Empty for a question.
std::string_view statement_after(Marker::Form form, std::string_view rest);

}  // namespace libreward::math
