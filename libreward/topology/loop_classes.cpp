#include "topology/loop_classes.h"

#include <algorithm>
#include <bit>
#include <iterator>

namespace libreward::topology {
namespace {

std::size_t triangle_index(std::size_t a, std::size_t b) {
  const std::size_t high = std::max(a, b);
  return high * (high - 1) / 2 + std::min(a, b);
}

// What fetching chains from scattered memory costs, whatever their length.
constexpr std::size_t chain_access_units = 24;
constexpr std::size_t rewrite_units_per_term = 8;

}  // namespace

LoopClasses::LoopClasses(std::size_t points, WorkBudget& budget)
    : budget_(budget),
      active_(points),
      edge_classes_(std::make_unique_for_overwrite<Id[]>(triangle_index(points, 0))) {}

Chain LoopClasses::path_sum(Vertex a, Vertex via, Vertex b, Id offset) {
  const Chain path = add_chains(classes_[class_of(a, via)].chain, classes_[class_of(via, b)].chain, partial_);
  return add_chains(path, classes_[offset].chain, path_);
}

LoopClasses::Id LoopClasses::path_class(Vertex a, Vertex via, Vertex b) {
  const Id first = class_of(a, via);
  const Id second = class_of(via, b);
  if (first == zero) return second;
  if (second == zero) return first;
  const Chain sum = add_chains(classes_[first].chain, classes_[second].chain, path_);
  return sum.empty() ? zero : add_class(sum);
}

LoopClasses::Id LoopClasses::add_generator() {
  const auto generator = static_cast<Generator>(users_.size());
  users_.push_back(0);
  return add_class({&generator, 1});
}

bool LoopClasses::assign(Vertex a, Vertex b, Id id) {
  if (classes_[id].chain.empty()) return false;
  active_.toggle(a, b);
  edge_classes_[triangle_index(a, b)] = id;
  prepend(classes_[id].edges, static_cast<std::uint32_t>(make_edge(0, a, b)));
  return true;
}

void LoopClasses::impose(Chain relation) {
  const Generator youngest = relation.back();
  for (std::uint32_t user = users_[youngest]; user != 0; user = links_[user].next) {
    const Id id = links_[user].value;
    auto& chain = classes_[id].chain;
    budget_.spend(chain_access_units);
    if (!std::ranges::binary_search(chain, youngest)) continue;
    // GUDHI will repeat this rewriting on linked lists, with no budget of its own.
    budget_.spend(rewrite_units_per_term * (chain.size() + relation.size()));
    partial_.clear();
    std::ranges::set_difference(relation, chain, std::back_inserter(partial_));
    for (const Generator gained : partial_) prepend(users_[gained], id);
    const Chain sum = add_chains(chain, relation, partial_);
    chain.clear();
    // Memory that a chain outgrows is not reused, so it must grow in few steps.
    chain.reserve(std::bit_ceil(sum.size()));
    chain.assign(sum.begin(), sum.end());
    if (!chain.empty()) continue;
    for (std::uint32_t edge = classes_[id].edges; edge != 0; edge = links_[edge].next) {
      active_.toggle(high_end(links_[edge].value), low_end(links_[edge].value));
    }
  }
}

LoopClasses::Id LoopClasses::class_of(Vertex a, Vertex b) const {
  return active_.contains(a, b) ? edge_classes_[triangle_index(a, b)] : zero;
}

LoopClasses::Id LoopClasses::add_class(Chain chain) {
  const auto id = static_cast<Id>(classes_.size());
  budget_.spend_on_memory(sizeof(Class));
  classes_.push_back({{chain.begin(), chain.end(), &chain_memory_}});
  for (const Generator generator : chain) prepend(users_[generator], id);
  return id;
}

void LoopClasses::prepend(std::uint32_t& list, std::uint32_t value) {
  // A chain grows only together with a list, so this pays for both.
  budget_.spend_on_memory(sizeof(Link) + 2 * sizeof(Generator));
  links_.push_back({value, list});
  list = static_cast<std::uint32_t>(links_.size() - 1);
}

Chain LoopClasses::add_chains(Chain left, Chain right, std::vector<Generator>& storage) {
  const std::size_t terms = left.size() + right.size();
  budget_.spend(chain_access_units + 2 * terms);
  if (storage.size() < terms) storage.resize(terms);
  return {storage.begin(), std::ranges::set_symmetric_difference(left, right, storage.begin()).out};
}

}  // namespace libreward::topology
