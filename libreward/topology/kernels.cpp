#include "topology/kernels.h"

#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "topology/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace libreward::topology::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void collect_edges(DistanceMatrix distances, float above, float up_to, std::vector<Edge>& edges) {
  const hn::ScalableTag<float> floats;
  const hn::RebindToUnsigned<decltype(floats)> indices;
  const std::size_t lanes = hn::Lanes(floats);
  std::vector<std::uint32_t> buffer(distances.points + lanes);
  std::uint32_t* const columns = buffer.data();
  for (std::size_t high = 1; high < distances.points; ++high) {
    const float* row = distances.row(high);
    std::size_t count = 0;
    std::size_t low = 0;
    auto column = hn::Iota(indices, 0);
    for (; low + lanes <= high; low += lanes) {
      const auto length = hn::LoadU(floats, row + low);
      const auto wanted =
          hn::And(hn::Gt(length, hn::Set(floats, above)), hn::Le(length, hn::Set(floats, up_to)));
      hn::StoreU(hn::Compress(column, hn::RebindMask(indices, wanted)), indices, columns + count);
      count += hn::CountTrue(floats, wanted);
      column = hn::Add(column, hn::Set(indices, static_cast<std::uint32_t>(lanes)));
    }
    for (; low < high; ++low) {
      columns[count] = static_cast<std::uint32_t>(low);
      count += static_cast<std::size_t>(row[low] > above) & static_cast<std::size_t>(row[low] <= up_to);
    }
    for (std::size_t i = 0; i < count; ++i) edges.push_back(make_edge(row[columns[i]], high, columns[i]));
  }
}

bool has_closer_vertex(DistanceMatrix distances, Vertex a, Vertex b) {
  const hn::ScalableTag<float> floats;
  const std::size_t lanes = hn::Lanes(floats);
  const float* from_a = distances.row(a);
  const float* from_b = distances.row(b);
  const float length = from_a[b];
  std::size_t vertex = 0;
  for (; vertex + lanes <= distances.points; vertex += lanes) {
    const auto farther = hn::Max(hn::LoadU(floats, from_a + vertex), hn::LoadU(floats, from_b + vertex));
    if (!hn::AllFalse(floats, hn::Lt(farther, hn::Set(floats, length)))) return true;
  }
  for (; vertex < distances.points; ++vertex) {
    if (std::max(from_a[vertex], from_b[vertex]) < length) return true;
  }
  return false;
}

std::size_t join_inert_edges(std::span<const Edge> edges, const Graph& active, Graph& joined) {
  const hn::CappedTag<Word, block_words> words;
  const auto none = hn::Zero(words);
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const Vertex a = high_end(edges[i]);
    const Vertex b = low_end(edges[i]);
    auto in_lune = none;
    auto active_in_lune = none;
    for (std::size_t word = 0; word < joined.words(); word += hn::Lanes(words)) {
      const auto lune =
          hn::And(hn::Load(words, joined.neighbours(a) + word), hn::Load(words, joined.neighbours(b) + word));
      const auto reached =
          hn::Or(hn::Load(words, active.neighbours(a) + word), hn::Load(words, active.neighbours(b) + word));
      in_lune = hn::Or(in_lune, lune);
      active_in_lune = hn::OrAnd(active_in_lune, lune, reached);
    }
    if (hn::AllTrue(words, hn::Eq(in_lune, none)) || !hn::AllTrue(words, hn::Eq(active_in_lune, none)))
      return i;
    joined.toggle(a, b);
  }
  return edges.size();
}

}  // namespace libreward::topology::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace libreward::topology {

HWY_EXPORT(collect_edges);
HWY_EXPORT(has_closer_vertex);
HWY_EXPORT(join_inert_edges);

void collect_edges(DistanceMatrix distances, float above, float up_to, std::vector<Edge>& edges) {
  HWY_DYNAMIC_DISPATCH(collect_edges)(distances, above, up_to, edges);
}

bool has_closer_vertex(DistanceMatrix distances, Vertex a, Vertex b) {
  return HWY_DYNAMIC_DISPATCH(has_closer_vertex)(distances, a, b);
}

std::size_t join_inert_edges(std::span<const Edge> edges, const Graph& active, Graph& joined) {
  return HWY_DYNAMIC_DISPATCH(join_inert_edges)(edges, active, joined);
}

}  // namespace libreward::topology
#endif
