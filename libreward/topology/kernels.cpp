#include "topology/kernels.h"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "topology/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace libreward::topology::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<Level, word_bits> bytes;

HWY_INLINE auto load(Row row, std::size_t vertex) { return hn::LoadU(bytes, row.data() + vertex); }

// One word of a vertex set, from a test that takes a vector's first vertex and gives a mask.
HWY_INLINE Word word_where(std::size_t word, auto test) {
  Word bits = 0;
  for (std::size_t offset = 0; offset < word_bits; offset += hn::Lanes(bytes)) {
    Word part = 0;
    hn::StoreMaskBits(bytes, test(word * word_bits + offset), reinterpret_cast<std::uint8_t*>(&part));
    bits |= part << offset;
  }
  return bits;
}

void quantise(std::span<const float> lengths, float scale, Level* levels) {
  const hn::ScalableTag<float> floats;
  const hn::RebindToSigned<decltype(floats)> integers;
  const hn::Rebind<Level, decltype(floats)> narrow;
  const std::size_t lanes = hn::Lanes(floats);
  if (lengths.size() < lanes) {
    for (const float length : lengths)
      *levels++ = static_cast<Level>(std::min<float>(length * scale, top_level));
    return;
  }
  for (std::size_t next = 0; next < lengths.size(); next += lanes) {
    // The last vector overlaps the one before it.
    const std::size_t start = std::min(next, lengths.size() - lanes);
    const auto scaled = hn::Mul(hn::LoadU(floats, lengths.data() + start), hn::Set(floats, scale));
    const auto level = hn::ConvertTo(integers, hn::Min(scaled, hn::Set(floats, top_level)));
    hn::StoreU(hn::DemoteTo(narrow, level), narrow, levels + start);
  }
}

void find_apexes(Row a, Row b, Level first, Level last, VertexSet& apexes) {
  const auto count = static_cast<Level>(last - first + 1);
  apexes.fill(a.size() / word_bits, [=](std::size_t word) HWY_ATTR {
    return word_where(word, [=](std::size_t vertex) HWY_ATTR {
      // Levels below `first` wrap round to high values.
      const auto offset = hn::Sub(hn::Max(load(a, vertex), load(b, vertex)), hn::Set(bytes, first));
      return hn::Lt(offset, hn::Set(bytes, count));
    });
  });
}

void find_longer_sides(Row row, Row other, const VertexSet& among, const Word* known, VertexSet& found) {
  found.select(among, [=](std::size_t word) HWY_ATTR {
    const auto shorter = [=](std::size_t vertex)
                             HWY_ATTR { return hn::Lt(load(row, vertex), load(other, vertex)); };
    return ~(word_where(word, shorter) | known[word]);
  });
}

void remove_closer(Row row, Level level, VertexSet& vertices) {
  vertices.select(vertices, [=](std::size_t word) HWY_ATTR {
    return ~word_where(
        word, [=](std::size_t vertex) HWY_ATTR { return hn::Lt(load(row, vertex), hn::Set(bytes, level)); });
  });
}

Level take_nearest(std::span<Level> row, VertexSet& nearest) {
  // Left to the compiler's vectoriser, as Highway 1.0 has no minimum across bytes.
  Level lowest = no_edge;
  for (const Level level : row) lowest = std::min(lowest, level);
  if (lowest == no_edge) return no_edge;
  nearest.fill(row.size() / word_bits, [=](std::size_t word) HWY_ATTR {
    return word_where(word, [=](std::size_t vertex) HWY_ATTR {
      const auto levels = load(row, vertex);
      const auto taken = hn::Eq(levels, hn::Set(bytes, lowest));
      hn::StoreU(hn::IfThenElse(taken, hn::Set(bytes, no_edge), levels), bytes, row.data() + vertex);
      return taken;
    });
  });
  return lowest;
}

void erase_witnessed(std::span<Level> row, Row witness, Level level) {
  for (std::size_t vertex = 0; vertex < row.size(); vertex += hn::Lanes(bytes)) {
    const auto levels = load(row, vertex);
    const auto witnessed = hn::Lt(hn::Max(load(witness, vertex), hn::Set(bytes, level)), levels);
    hn::StoreU(hn::IfThenElse(witnessed, hn::Set(bytes, no_edge), levels), bytes, row.data() + vertex);
  }
}

}  // namespace libreward::topology::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace libreward::topology {

static_assert(std::endian::native == std::endian::little, "word_where reads mask bytes as one integer");

HWY_EXPORT(quantise);
HWY_EXPORT(find_apexes);
HWY_EXPORT(find_longer_sides);
HWY_EXPORT(remove_closer);
HWY_EXPORT(take_nearest);
HWY_EXPORT(erase_witnessed);

void quantise(std::span<const float> lengths, float scale, Level* levels) {
  HWY_DYNAMIC_DISPATCH(quantise)(lengths, scale, levels);
}

void find_apexes(Row a, Row b, Level first, Level last, VertexSet& apexes) {
  HWY_DYNAMIC_DISPATCH(find_apexes)(a, b, first, last, apexes);
}

void find_longer_sides(Row row, Row other, const VertexSet& among, const Word* known, VertexSet& found) {
  HWY_DYNAMIC_DISPATCH(find_longer_sides)(row, other, among, known, found);
}

void remove_closer(Row row, Level level, VertexSet& vertices) {
  HWY_DYNAMIC_DISPATCH(remove_closer)(row, level, vertices);
}

Level take_nearest(std::span<Level> row, VertexSet& nearest) {
  return HWY_DYNAMIC_DISPATCH(take_nearest)(row, nearest);
}

void erase_witnessed(std::span<Level> row, Row witness, Level level) {
  HWY_DYNAMIC_DISPATCH(erase_witnessed)(row, witness, level);
}

}  // namespace libreward::topology
#endif
