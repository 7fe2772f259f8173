#include "text/wordpiece.h"

#include <algorithm>
#include <array>
#include <string>

#include "base/error.h"
#include "text/words.h"

namespace libreward {
namespace {

constexpr std::string_view continuation = "##";

struct SpecialTokens {
  std::string_view opening, closing, padding, mask;
};

constexpr SpecialTokens mpnet_tokens{"<s>", "</s>", "<pad>", "<mask>"};
constexpr SpecialTokens bert_tokens{"[CLS]", "[SEP]", "[PAD]", "[MASK]"};
constexpr std::string_view unknown_token = "[UNK]";

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    lines.push_back(line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0)));
  }
  return lines;
}

bool touches_word(WordReader& words, std::string_view expected) {
  return words.next() && !words.follows_space() && words.word() == expected;
}

}  // namespace

WordPiece::WordPiece(std::string_view vocab_txt) {
  if (vocab_txt.size() > PrefixTrie::max_key_bytes) {
    throw Error(ErrorKind::model,
                "the vocabulary is longer than " + std::to_string(PrefixTrie::max_key_bytes) + " bytes");
  }
  const std::vector<std::string_view> tokens = lines_of(vocab_txt);
  size_ = tokens.size();
  std::size_t later_bytes = 0;
  for (const std::string_view token : tokens)
    later_bytes += token.starts_with(continuation) ? token.size() : 0;
  first_pieces_ = PrefixTrie(vocab_txt.size() - later_bytes);
  later_pieces_ = PrefixTrie(later_bytes);
  for (TokenId id = 0; const std::string_view token : tokens) {
    if (token.starts_with(continuation)) {
      later_pieces_.insert(token.substr(continuation.size()), id++);
    } else {
      short_words_.insert(token, id);
      first_pieces_.insert(token, id++);
    }
  }

  // MPNet's vocabulary holds BERT's special tokens too, as ordinary entries.
  const bool is_mpnet = find(mpnet_tokens.opening).has_value();
  const SpecialTokens& special = is_mpnet ? mpnet_tokens : bert_tokens;
  opening_ = require(special.opening);
  closing_ = require(special.closing);
  unknown_ = require(unknown_token);
  for (const auto spelling :
       {special.opening, special.closing, special.padding, special.mask, unknown_token}) {
    if (const auto id = find(spelling)) literals_.push_back({spelling, *id});
  }
  if (is_mpnet) angled_unknown_ = find("<unk>");
}

std::optional<TokenId> WordPiece::find(std::string_view token) const {
  const auto match = first_pieces_.longest_prefix(token);
  return match.bytes == token.size() ? std::optional(match.value) : std::nullopt;
}

TokenId WordPiece::require(std::string_view token) const {
  if (const auto id = find(token)) return *id;
  throw Error(ErrorKind::model, "the vocabulary has no " + std::string(token) +
                                    " token; expected MPNet's or BERT's vocab.txt, one token a line");
}

// Moves past a special token that begins at the current word.
std::optional<TokenId> WordPiece::read_special(std::string_view text, WordReader& words) const {
  for (const auto& [spelling, id] : literals_) {
    if (text.substr(words.start()).starts_with(spelling)) {
      words.skip_to(words.start() + spelling.size());
      return id;
    }
  }
  // Hugging Face looks for this one after normalising, so <UNK> counts too.
  if (!angled_unknown_ || words.word() != "<") return std::nullopt;
  WordReader ahead(text, words.end());
  if (!touches_word(ahead, "unk") || !touches_word(ahead, ">")) return std::nullopt;
  words.skip_to(ahead.end());
  return angled_unknown_;
}

// Calls on_token(id, words, offset in the current word) for each token.
template <typename OnToken>
void WordPiece::read_tokens(std::string_view text, OnToken on_token) const {
  std::array<PrefixTrie::Match, 4 * max_word_characters> pieces;
  for (WordReader words(text); words.next();) {
    const std::string_view word = words.word();
    std::optional<TokenId> whole;
    if (word.starts_with('<') || word.starts_with('[')) {
      whole = read_special(text, words);
    } else if (ShortWords::fits(word)) {
      whole = short_words_.find(words.packed_word());
    }
    if (whole) {
      on_token(*whole, words, 0);
      continue;
    }
    std::size_t count = 0;
    std::size_t covered = 0;
    PrefixTrie::Match piece = first_pieces_.longest_prefix(word);
    while (piece.bytes > 0 && (covered += piece.bytes) < word.size()) {
      pieces[count++] = piece;
      piece = later_pieces_.longest_prefix(word.substr(covered));
    }
    if (piece.bytes == 0) {
      on_token(unknown_, words, 0);
      continue;
    }
    std::size_t offset = 0;
    for (std::size_t i = 0; i < count; offset += pieces[i++].bytes) on_token(pieces[i].value, words, offset);
    on_token(piece.value, words, offset);
  }
}

void WordPiece::tokenize(std::string_view text, std::vector<TokenId>& tokens) const {
  read_tokens(text, [&](TokenId id, const WordReader&, std::size_t) { tokens.push_back(id); });
}

std::vector<TokenPlace> WordPiece::locate(std::string_view text) const {
  std::vector<TokenPlace> places;
  read_tokens(text, [&](TokenId, const WordReader& words, std::size_t offset) {
    const Boundary before_word = words.follows_space() ? Boundary::white_space : Boundary::between_words;
    places.push_back({words.source_offset(offset), offset == 0 ? before_word : Boundary::inside_word});
  });
  return places;
}

}  // namespace libreward
