#include "topology/bars.h"

#include <algorithm>
#include <boost/tuple/tuple.hpp>
#include <cstdint>
#include <iostream>
#include <limits>
#include <ranges>
#include <utility>
#include <vector>

// After the others, because it uses headers that it does not include.
#include <gudhi/Persistent_cohomology.h>

namespace libreward::topology {
namespace {

// Models GUDHI's FilteredComplex. Cells are numbered vertices first, then the tree, the generators and the
// relations. No generator is born before its ends are connected, nor a relation before its generators, so
// this order pairs the cells as the order by length would.
class Cells {
 public:
  using Simplex_handle = std::uint32_t;
  using Simplex_key = std::uint32_t;
  using Filtration_value = float;

  explicit Cells(const ReducedComplex& complex)
      : complex_(complex),
        first_edge_(static_cast<Simplex_handle>(complex.points)),
        first_generator_(first_edge_ + static_cast<Simplex_handle>(complex.tree.size())),
        first_relation_(first_generator_ + static_cast<Simplex_handle>(complex.generators.size())),
        keys_(first_relation_ + complex.relations.size()) {}

  static Simplex_handle null_simplex() { return std::numeric_limits<Simplex_handle>::max(); }
  static Simplex_key null_key() { return null_simplex(); }
  static Simplex_handle simplex(Simplex_key key) { return key; }
  static int dimension() { return 2; }

  std::size_t num_simplices() const { return keys_.size(); }
  Simplex_key key(Simplex_handle cell) const { return keys_[cell]; }
  void assign_key(Simplex_handle cell, Simplex_key key) { keys_[cell] = key; }

  auto filtration_simplex_range() const { return first_cells(keys_.size()); }
  // GUDHI asks only for the vertices.
  auto skeleton_simplex_range(int /*dimension*/) const { return first_cells(first_edge_); }

  int dimension(Simplex_handle cell) const {
    if (cell < first_edge_) return 0;
    return cell < first_relation_ ? 1 : 2;
  }

  float filtration(Simplex_handle cell) const {
    if (cell == null_simplex()) return std::numeric_limits<float>::infinity();
    if (cell < first_edge_) return 0;
    return cell < first_relation_ ? length_of(edge(cell)) : relation(cell).length;
  }

  std::pair<Simplex_handle, Simplex_handle> endpoints(Simplex_handle cell) const {
    return {high_end(edge(cell)), low_end(edge(cell))};
  }

  // Asked only of relations. The tree edges that close their loops are left out, as no cocycle holds them.
  auto boundary_simplex_range(Simplex_handle cell) const {
    return std::views::transform(relation(cell).boundary,
                                 [this](Generator generator) { return first_generator_ + generator; });
  }

 private:
  static std::ranges::iota_view<Simplex_handle, Simplex_handle> first_cells(std::size_t count) {
    return std::views::iota(Simplex_handle{0}, static_cast<Simplex_handle>(count));
  }

  Edge edge(Simplex_handle cell) const {
    return cell < first_generator_ ? complex_.tree[cell - first_edge_]
                                   : complex_.generators[cell - first_generator_];
  }

  const Relation& relation(Simplex_handle cell) const { return complex_.relations[cell - first_relation_]; }

  const ReducedComplex& complex_;
  Simplex_handle first_edge_, first_generator_, first_relation_;
  std::vector<Simplex_key> keys_;
};

}  // namespace

Diagrams bars_of(const ReducedComplex& complex) {
  namespace gudhi = Gudhi::persistent_cohomology;
  Cells cells(complex);
  gudhi::Persistent_cohomology<Cells, gudhi::Field_Zp> cohomology(cells);
  cohomology.init_coefficients(2);
  cohomology.compute_persistent_cohomology();

  Diagrams diagrams;
  diagrams.h0.reserve(complex.points);
  diagrams.h1.reserve(complex.generators.size());
  for (const auto& [birth, death, field] : cohomology.get_persistent_pairs()) {
    auto& bars = cells.dimension(birth) == 0 ? diagrams.h0 : diagrams.h1;
    bars.push_back({cells.filtration(birth), cells.filtration(death)});
  }
  std::ranges::sort(diagrams.h0);
  std::ranges::sort(diagrams.h1);
  return diagrams;
}

}  // namespace libreward::topology
