#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace libreward {

// A longer word is one unknown token.
inline constexpr std::size_t max_word_characters = 100;

// BERT's uncased normaliser and pre-tokenizer in one pass. A word is a run of letters, or a lone punctuation
// mark or Chinese character, in lower case and without accents, control characters or invalid bytes.
class WordReader {
 public:
  explicit WordReader(std::string_view source, std::size_t position = 0)
      : source_(source), position_(position) {}

  // Moves to the next word; false at the end.
  bool next() { return next_short_ascii() || next_of_any_kind(); }
  void skip_to(std::size_t position) { position_ = position; }

  // Empty if the word is too long.
  std::string_view word() const { return {word_.data(), size_}; }
  // A word of 1 to 8 bytes as a little-endian integer.
  std::uint64_t packed_word() const {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, word_.data(), sizeof bytes);
    return bytes & (UINT64_MAX >> (64 - 8 * size_));
  }
  bool follows_space() const { return follows_space_; }
  // The word's bytes in the source.
  std::size_t start() const { return start_; }
  std::size_t end() const { return position_; }
  // Where in the source begins the character that gave this byte of the word.
  std::size_t source_offset(std::size_t word_offset) const;

 private:
  bool next_short_ascii();
  bool next_of_any_kind();
  void read_letters();

  std::string_view source_;
  std::size_t position_;
  std::size_t start_ = 0;
  bool follows_space_ = false;
  std::size_t size_ = 0;
  std::array<char, 4 * max_word_characters> word_;
};

}  // namespace libreward
