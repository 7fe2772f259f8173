#pragma once

#include <cstddef>
#include <string_view>

#include "math/literals.h"
#include "math/token.h"
#include "math/vocabulary.h"

namespace libreward::math {

// Cuts a text into tokens, one line or sentence at a time. It sees nothing of the text beyond that stretch.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {}

  // Replaces `tokens` by those of the next stretch. False at the end of the text.
  bool next(Tokens& tokens);

  // All of a final answer at once, which is mathematics with or without delimiters.
  static Tokens read_answer(std::string_view answer, Separators separators);

  // All of a sentence at once, in which only delimiters and signs tell mathematics from words.
  static Tokens read_sentence(std::string_view sentence);

 private:
  enum class Mode { prose, dollar, bracket, display };

  // Bounds every look ahead for a closing brace or tag.
  static constexpr std::size_t max_argument_bytes = 48;

  void read_stretch(std::string_view stretch);
  void skip_list_marker();
  void read_number();
  void read_letters();
  bool read_call(std::string_view letters);
  bool are_variables(std::string_view letters) const;
  void read_variable(std::size_t bytes, std::uint64_t name);
  bool read_times_letter();
  void read_command();
  void read_environment(bool begins);
  void read_dollar();
  bool dollar_opens_mathematics() const;
  void read_punctuation();
  bool read_markup();
  void read_unicode();
  bool read_symbol(std::size_t bytes);
  void read_meaning(const Meaning& meaning, std::size_t bytes);
  std::size_t argument_bytes(std::size_t from) const;

  Token& emit(Kind kind, std::size_t bytes, Sense sense = Sense::none);
  void emit_literal(Kind kind, Literal literal, std::string_view after);
  void skip(std::size_t bytes);
  char peek(std::size_t ahead) const;
  char previous_char() const;
  const Token& previous() const;
  bool in_prose() const { return mode_ == Mode::prose || text_depth_ > 0; }

  std::string_view text_;
  std::string_view rest_ = text_.substr(0, 0);  // Of the current stretch.
  Tokens* tokens_ = nullptr;
  Mode mode_ = Mode::prose;
  Separators separators_ = Separators::commas;
  bool is_answer_ = false;
  bool spaced_ = false;
  bool in_matrix_ = false;
  Measure currency_ = 0;        // Of a sign that waits for its number.
  std::size_t text_depth_ = 0;  // Braces open since \text.
  std::size_t open_bars_ = 0;
};

}  // namespace libreward::math
