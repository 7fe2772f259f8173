#include "topology/loop_classes.h"

#include <algorithm>

namespace libreward::topology {
namespace {

std::size_t triangle_index(std::size_t a, std::size_t b) {
  const std::size_t high = std::max(a, b);
  return high * (high - 1) / 2 + std::min(a, b);
}

// What fetching chains from scattered memory costs, whatever their length.
constexpr std::size_t chain_access_units = 24;

}  // namespace

LoopClasses::LoopClasses(std::size_t points, WorkBudget& budget)
    : budget_(budget),
      active_(points),
      edge_classes_(std::make_unique_for_overwrite<Id[]>(triangle_index(points, 0))) {}

const Chain& LoopClasses::path_sum(Vertex a, Vertex via, Vertex b, Id offset) {
  add_chains(classes_[class_of(a, via)].chain, classes_[class_of(via, b)].chain, partial_);
  add_chains(partial_, classes_[offset].chain, path_);
  return path_;
}

LoopClasses::Id LoopClasses::path_class(Vertex a, Vertex via, Vertex b) {
  const Id first = class_of(a, via);
  const Id second = class_of(via, b);
  if (first == zero) return second;
  if (second == zero) return first;
  add_chains(classes_[first].chain, classes_[second].chain, path_);
  return path_.empty() ? zero : add_class(path_);
}

LoopClasses::Id LoopClasses::add_generator() {
  ++living_;
  users_.push_back(0);
  return add_class({static_cast<Generator>(users_.size() - 1)});
}

void LoopClasses::assign(Vertex a, Vertex b, Id id) {
  if (classes_[id].chain.empty()) return;
  active_.toggle(a, b);
  edge_classes_[triangle_index(a, b)] = id;
  prepend(classes_[id].edges, static_cast<std::uint32_t>(make_edge(0, a, b)));
}

void LoopClasses::impose(const Chain& relation) {
  --living_;
  const Generator youngest = relation.back();
  for (std::uint32_t user = users_[youngest]; user != 0; user = links_[user].next) {
    const Id id = links_[user].value;
    Chain& chain = classes_[id].chain;
    budget_.spend(chain_access_units);
    if (!std::ranges::binary_search(chain, youngest)) continue;
    for (const Generator generator : relation) {
      if (!std::ranges::binary_search(chain, generator)) prepend(users_[generator], id);
    }
    add_chains(chain, relation, partial_);
    chain = partial_;
    if (!chain.empty()) continue;
    for (std::uint32_t edge = classes_[id].edges; edge != 0; edge = links_[edge].next) {
      active_.toggle(high_end(links_[edge].value), low_end(links_[edge].value));
    }
  }
}

LoopClasses::Id LoopClasses::class_of(Vertex a, Vertex b) const {
  return contains(active_.neighbours(a), b) ? edge_classes_[triangle_index(a, b)] : zero;
}

LoopClasses::Id LoopClasses::add_class(const Chain& chain) {
  const auto id = static_cast<Id>(classes_.size());
  budget_.spend_on_memory(sizeof(Class));
  classes_.push_back({chain});
  for (const Generator generator : chain) prepend(users_[generator], id);
  return id;
}

void LoopClasses::prepend(std::uint32_t& list, std::uint32_t value) {
  // A chain grows only together with a list, so this pays for both.
  budget_.spend_on_memory(sizeof(Link) + sizeof(Generator));
  links_.push_back({value, list});
  list = static_cast<std::uint32_t>(links_.size() - 1);
}

void LoopClasses::add_chains(const Chain& left, const Chain& right, Chain& sum) {
  const std::size_t terms = left.size() + right.size();
  budget_.spend(chain_access_units + 2 * terms);
  sum.resize(terms, boost::container::default_init);
  const Generator* end = std::set_symmetric_difference(left.data(), left.data() + left.size(), right.data(),
                                                       right.data() + right.size(), sum.data());
  sum.resize(end - sum.data(), boost::container::default_init);
}

}  // namespace libreward::topology
