#pragma once

#include <string_view>

// What the words around an answer do to it.
namespace libreward::math {

enum class Role {
  hedges,      // "or", "maybe"
  denies,      // "not", "wrong"
  bounds,      // "least", "except"
  supposes,    // "if", "whether"
  conditions,  // "if", "would"
  corrects,    // "wait", "actually"
  explains,    // "since", "which"
  introduces,  // "is", "equals"
  fills,       // "therefore", "approximately"
  lists,       // "and"
  derives,     // "half", "square"
  directs,     // "north", "pm"
};

bool has_role(std::string_view word, Role role);

// Whether any word of `text` has it. Chinese words are found without spaces around them.
bool mentions(std::string_view text, Role role);

// Whether a number beside this word is no plain answer.
inline bool qualifies(std::string_view text) {
  return mentions(text, Role::hedges) || mentions(text, Role::denies) || mentions(text, Role::bounds);
}

// The longest word with this role that `text` ends in, or nothing.
std::string_view ending_in(std::string_view text, Role role);

// Of "zero" to "twenty" and the tens up to "ninety", and else -1.
int value_of_number_word(std::string_view word);

}  // namespace libreward::math
