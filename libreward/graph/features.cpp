#include "graph/features.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <limits>

namespace libreward {
namespace {

using NodeSet = std::bitset<max_graph_nodes>;

double ratio_or_zero(double above, double below) { return below > 0 ? above / below : 0; }

// How often the walk returns to the first node that it visits twice.
double loop_count(const Walk& walk) {
  NodeSet seen;
  for (const std::uint32_t node : walk.path) {
    if (seen[node]) return static_cast<double>(std::ranges::count(walk.path, node) - 1);
    seen.set(node);
  }
  return 0;
}

struct ShortestPaths {
  double longest = 0;
  double mean = 0;
};

// Floyd-Warshall on the directed graph.
ShortestPaths shortest_paths(const Walk& walk) {
  const std::size_t nodes = walk.nodes;
  std::vector<double> lengths(nodes * nodes, std::numeric_limits<double>::infinity());
  for (std::size_t i = 1; i < walk.path.size(); ++i) {
    const std::size_t edge = walk.path[i - 1] * nodes + walk.path[i];
    lengths[edge] = walk.distances[edge];
  }
  for (std::size_t via = 0; via < nodes; ++via) {
    for (std::size_t from = 0; from < nodes; ++from) {
      const double first_leg = lengths[from * nodes + via];
      if (std::isinf(first_leg)) continue;
      for (std::size_t to = 0; to < nodes; ++to) {
        lengths[from * nodes + to] =
            std::min(lengths[from * nodes + to], first_leg + lengths[via * nodes + to]);
      }
    }
  }
  double longest = 0;
  double sum = 0;
  double count = 0;
  for (std::size_t from = 0; from < nodes; ++from) {
    for (std::size_t to = 0; to < nodes; ++to) {
      const double length = lengths[from * nodes + to];
      if (from == to || std::isinf(length)) continue;
      longest = std::max(longest, length);
      sum += length;
      ++count;
    }
  }
  return {longest, ratio_or_zero(sum, count)};
}

std::vector<NodeSet> undirected_neighbours(const Walk& walk) {
  std::vector<NodeSet> neighbours(walk.nodes);
  for (std::size_t i = 1; i < walk.path.size(); ++i) {
    if (walk.path[i - 1] == walk.path[i]) continue;
    neighbours[walk.path[i - 1]].set(walk.path[i]);
    neighbours[walk.path[i]].set(walk.path[i - 1]);
  }
  return neighbours;
}

// Over the nodes with two neighbours or more.
double mean_clustering(std::span<const NodeSet> neighbours) {
  double sum = 0;
  double count = 0;
  for (const NodeSet& around : neighbours) {
    const std::size_t degree = around.count();
    if (degree < 2) continue;
    std::size_t joined = 0;
    for (std::size_t node = 0; node < neighbours.size(); ++node) {
      if (around[node]) joined += (around & neighbours[node]).count();
    }
    sum += static_cast<double>(joined) / static_cast<double>(degree * (degree - 1));
    ++count;
  }
  return ratio_or_zero(sum, count);
}

double small_world_index(std::span<const NodeSet> neighbours, double clustering, double path_length) {
  const auto nodes = static_cast<double>(std::ranges::count_if(neighbours, &NodeSet::any));
  double degrees = 0;
  for (const NodeSet& around : neighbours) degrees += static_cast<double>(around.count());
  const double mean_degree = ratio_or_zero(degrees, nodes);
  if (mean_degree <= 1) return 0;
  const double random_clustering = mean_degree / (nodes - 1);
  const double random_path_length = std::log(nodes) / std::log(mean_degree);
  return ratio_or_zero(clustering / random_clustering, path_length / random_path_length);
}

}  // namespace

GraphFeatures graph_features(const Walk& walk) {
  const double loops = loop_count(walk);
  const auto [diameter, path_length] = shortest_paths(walk);
  const std::vector<NodeSet> neighbours = undirected_neighbours(walk);
  const double clustering = mean_clustering(neighbours);
  return {loops > 0 ? 1.0 : 0.0, loops,      diameter,
          path_length,           clustering, small_world_index(neighbours, clustering, path_length)};
}

}  // namespace libreward
