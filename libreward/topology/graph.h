#pragma once

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <new>

#include "topology/distance_matrix.h"

namespace libreward::topology {

using Word = std::uint64_t;
inline constexpr std::size_t word_bits = 64;
// Rows are padded to whole blocks, so that vector loops need no remainder.
inline constexpr std::size_t block_words = 8;

inline Word bit_of(std::size_t vertex) { return Word{1} << (vertex % word_bits); }
inline bool contains(const Word* set, std::size_t vertex) {
  return (set[vertex / word_bits] & bit_of(vertex)) != 0;
}
inline Vertex first_vertex(std::size_t word, Word bits) {
  return static_cast<Vertex>(word * word_bits + std::countr_zero(bits));
}

// An undirected graph as one bitset of neighbours per vertex.
class Graph {
 public:
  explicit Graph(std::size_t points)
      : words_((points + block_words * word_bits - 1) / (block_words * word_bits) * block_words),
        bits_(hwy::AllocateAligned<Word>(points * words_)) {
    if (!bits_) throw std::bad_alloc();
    std::fill_n(bits_.get(), points * words_, 0);
  }

  std::size_t words() const { return words_; }
  const Word* neighbours(std::size_t vertex) const { return bits_.get() + vertex * words_; }

  void toggle(Vertex a, Vertex b) {
    Word* const first = bits_.get() + a * words_ + b / word_bits;
    Word* const second = bits_.get() + b * words_ + a / word_bits;
    *first ^= bit_of(b);
    *second ^= bit_of(a);
  }

 private:
  std::size_t words_;
  hwy::AlignedFreeUniquePtr<Word[]> bits_;
};

}  // namespace libreward::topology
