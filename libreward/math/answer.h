#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "math/form.h"

namespace libreward::math {

// One way to read an answer. "1,200" is a number or a list, and "75 m" is a length or a product.
struct Reading {
  Form form{};
  Measure measure = 0;
  int base = 0;  // Of a subscript. The digits are read as if they were decimal.
  bool splits_commas = false;
  bool is_lenient = false;  // Too loose for a gold answer.
};

struct Answer {
  std::string text;     // Without what only sets its look.
  std::string choices;  // The letters of a multiple choice, in order.
  std::string
      letters;  // In their order, if it is only three or more letters, as "BDAC" and "B, D, A, C" are.
  std::string vertices;  // The B of each ∠ABC.
  std::vector<Reading> readings;
  std::size_t loose_numbers = 0;  // The 3 of "40 42 44": integers at its start with only spaces between.

  // How many different values it lists.
  std::size_t candidates() const;
};

// Takes any bytes. One of more than 4,096 bytes has only its text.
Answer read_answer(std::string_view text);

bool answers_agree(const Answer& given, const Answer& gold);

}  // namespace libreward::math
