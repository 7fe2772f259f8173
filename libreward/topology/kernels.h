#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "topology/vertex_set.h"

// The scans over whole rows, compiled for each instruction set and chosen at run time.
namespace libreward::topology {

// A length rounded down to one byte. A lower level means a shorter edge; equal levels decide nothing.
using Level = std::uint8_t;
inline constexpr Level no_edge = 255;
inline constexpr Level top_level = no_edge - 1;

// The levels of the edges at one vertex, padded with `no_edge` to a multiple of `word_bits`.
using Row = std::span<const Level>;

// Writes each length times `scale`, rounded down and at most `top_level`.
void quantise(std::span<const float> lengths, float scale, Level* levels);

// The vertices whose triangle with the ends of rows `a` and `b` has the higher of those two levels in
// [first, last].
void find_apexes(Row a, Row b, Level first, Level last, VertexSet& apexes);

// The members of `among` whose level in `row` is no lower than in `other`, less those in `known`.
void find_longer_sides(Row row, Row other, const VertexSet& among, const Word* known, VertexSet& found);

// Removes the members whose level in `row` is below `level`.
void remove_closer(Row row, Level level, VertexSet& vertices);

// Moves the vertices of the lowest level out of `row` and returns that level, or `no_edge` if none is left.
Level take_nearest(std::span<Level> row, VertexSet& nearest);

// Erases from `row` the edges with two lower sides through a witness, which is at `level` in that row.
void erase_witnessed(std::span<Level> row, Row witness, Level level);

}  // namespace libreward::topology
