#include "topology/edge_batches.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <limits>
#include <random>
#include <utility>

#include "topology/kernels.h"

namespace libreward::topology {
namespace {

// Each batch costs a pass over the matrix, and on average half of the last one is not needed.
constexpr std::size_t max_batches = 12;
constexpr std::size_t min_batch_edges = 256;
constexpr std::size_t samples_per_batch = 16;

}  // namespace

EdgeBatches::EdgeBatches(DistanceMatrix distances)
    : distances_(distances), limits_{std::numeric_limits<float>::infinity()} {
  const std::size_t entries = distances.points * distances.points;
  const std::size_t batches = std::min(max_batches, entries / 2 / min_batch_edges);
  if (batches < 2) return;
  std::vector<float> sample(batches * samples_per_batch);
  std::minstd_rand random;  // NOLINT(bugprone-random-generator-seed): the work done must be repeatable.
  for (float& length : sample) length = distances.values[random() % entries];
  std::ranges::sort(sample);
  for (std::size_t batch = batches - 1; batch > 0; --batch)
    limits_.push_back(sample[batch * samples_per_batch]);
  edges_.reserve(entries / batches);
}

std::span<const Edge> EdgeBatches::next() {
  const float above = std::exchange(reached_, limits_.back());
  limits_.pop_back();
  edges_.clear();
  collect_edges(distances_, above, reached_, edges_);
  hwy::Sorter()(edges_.data(), edges_.size(), hwy::SortAscending());
  return edges_;
}

}  // namespace libreward::topology
