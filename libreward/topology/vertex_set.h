#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "topology/edge.h"

namespace libreward::topology {

using Word = std::uint64_t;
inline constexpr std::size_t word_bits = 64;

inline std::size_t words_for(std::size_t points) { return (points + word_bits - 1) / word_bits; }
inline Word bit_of(std::size_t index) { return Word{1} << (index % word_bits); }

// A bitset that knows which of its words are occupied, as most are not. The other words hold anything.
class VertexSet {
 public:
  static constexpr std::size_t capacity = word_bits * word_bits;

  bool empty() const { return occupied_ == 0; }

  // Replaces the contents by `bits(word)` for each of the first `words` words.
  [[gnu::always_inline]] void fill(std::size_t words, auto bits) {
    Word occupied = 0;
    for (std::size_t word = words; word-- > 0;) {
      const Word found = bits(word);
      words_[word] = found;
      occupied = 2 * occupied + Word{found != 0};
    }
    occupied_ = occupied;
  }

  // Replaces the contents by the members of `source`, which may be this set, that are in `mask(word)`.
  [[gnu::always_inline]] void select(const VertexSet& source, auto mask) {
    Word occupied = 0;
    for (Word left = source.occupied_; left != 0; left &= left - 1) {
      const std::size_t word = std::countr_zero(left);
      words_[word] = source.words_[word] & mask(word);
      occupied |= Word{words_[word] != 0} << word;
    }
    occupied_ = occupied;
  }

  // Removes the lowest member of a set that is not empty.
  Vertex pop() {
    const std::size_t word = std::countr_zero(occupied_);
    const auto vertex = static_cast<Vertex>(word * word_bits + std::countr_zero(words_[word]));
    words_[word] &= words_[word] - 1;
    occupied_ ^= Word{words_[word] == 0} << word;
    return vertex;
  }

 private:
  Word occupied_ = 0;
  std::array<Word, word_bits> words_{};
};

// A set of edges, as one bitset of neighbours per vertex.
class Graph {
 public:
  explicit Graph(std::size_t points) : words_(words_for(points)), bits_(points * words_) {}

  const Word* neighbours(Vertex vertex) const { return bits_.data() + vertex * words_; }
  bool contains(Vertex a, Vertex b) const { return (neighbours(a)[b / word_bits] & bit_of(b)) != 0; }

  void toggle(Vertex a, Vertex b) {
    bits_[a * words_ + b / word_bits] ^= bit_of(b);
    bits_[b * words_ + a / word_bits] ^= bit_of(a);
  }

 private:
  std::size_t words_;
  std::vector<Word> bits_;
};

}  // namespace libreward::topology
