#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "text/prefix_trie.h"
#include "text/short_words.h"

namespace libreward {

class WordReader;

using TokenId = std::int32_t;

// What separates a token from the one before it, from the worst place for a cut to the best.
enum class Boundary : std::uint8_t { inside_word, between_words, white_space };

struct TokenPlace {
  std::size_t start = 0;  // In bytes of the text.
  Boundary boundary = Boundary::inside_word;
};

// Hugging Face's uncased tokenizer for MPNet or BERT, whichever the vocabulary is for. Safe from many
// threads.
class WordPiece {
 public:
  // Takes the contents of vocab.txt. Throws Error(ErrorKind::model) if they are no vocabulary.
  explicit WordPiece(std::string_view vocab_txt);

  std::size_t size() const { return size_; }
  TokenId opening() const { return opening_; }
  TokenId closing() const { return closing_; }

  // Appends the tokens of any bytes, without the opening and closing token.
  void tokenize(std::string_view text, std::vector<TokenId>& tokens) const;
  // One place for each token that `tokenize` gives.
  std::vector<TokenPlace> locate(std::string_view text) const;

 private:
  // A special token that stands for itself when a text spells it.
  struct Literal {
    std::string_view spelling;
    TokenId id = 0;
  };

  std::optional<TokenId> find(std::string_view token) const;
  TokenId require(std::string_view token) const;
  std::optional<TokenId> read_special(std::string_view text, WordReader& words) const;
  template <typename OnToken>
  void read_tokens(std::string_view text, OnToken on_token) const;

  ShortWords short_words_;
  PrefixTrie first_pieces_;
  PrefixTrie later_pieces_;  // Without their "##".
  std::vector<Literal> literals_;
  std::optional<TokenId> angled_unknown_;  // MPNet's <unk>.
  std::size_t size_ = 0;
  TokenId opening_ = 0;
  TokenId closing_ = 0;
  TokenId unknown_ = 0;
};

}  // namespace libreward
