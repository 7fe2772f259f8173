#include "graph/walk.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

// K-means needs only inner products, so it runs on the cosines and never touches the vectors.
namespace libreward {
namespace {

constexpr int max_iterations = 300;
constexpr double infinity = std::numeric_limits<double>::infinity();

using Labels = std::vector<std::uint32_t>;  // Each point's cluster.

struct Cloud {
  std::span<const float> cosines;
  std::span<const std::uint32_t> steps;
  std::vector<double> weights;  // How many steps each point stands for.

  std::size_t size() const { return weights.size(); }
  double cosine(std::size_t a, std::size_t b) const { return cosines[a * size() + b]; }
  double squared_distance(std::size_t a, std::size_t b) const { return 2 - 2 * cosine(a, b); }
};

// As NumPy's RandomState makes it. The standard's distributions differ between libraries.
double uniform(std::mt19937& engine) {
  const auto high = static_cast<double>(engine() >> 5);
  const auto low = static_cast<double>(engine() >> 6);
  return (high * 0x1p26 + low) * 0x1p-53;
}

// Greedy k-means++: of a few steps drawn by their squared distance to the seeds so far, the one that lowers
// the sum of those distances most is the next seed. Each point goes to its nearest seed.
Labels seeded_labels(const Cloud& cloud) {
  std::mt19937 engine(0);  // NOLINT(bugprone-random-generator-seed): the paper's seed.
  Labels labels(cloud.size());
  std::vector<double> nearest(cloud.size(), infinity);
  const auto add_seed = [&](std::size_t seed, std::uint32_t cluster) {
    for (std::size_t point = 0; point < cloud.size(); ++point) {
      if (cloud.squared_distance(seed, point) >= nearest[point]) continue;
      nearest[point] = cloud.squared_distance(seed, point);
      labels[point] = cluster;
    }
  };
  const auto potential_with = [&](std::size_t seed) {
    double sum = 0;
    for (std::size_t point = 0; point < cloud.size(); ++point) {
      sum += cloud.weights[point] * std::min(nearest[point], cloud.squared_distance(seed, point));
    }
    return sum;
  };

  const auto steps = static_cast<double>(cloud.steps.size());
  add_seed(cloud.steps[static_cast<std::size_t>(uniform(engine) * steps)], 0);
  std::vector<double> cumulative(cloud.steps.size());
  std::vector<std::uint32_t> candidates(2 + static_cast<std::size_t>(std::log(max_graph_nodes)));
  for (std::uint32_t cluster = 1; cluster < max_graph_nodes; ++cluster) {
    double total = 0;
    for (std::size_t i = 0; i < cumulative.size(); ++i) cumulative[i] = total += nearest[cloud.steps[i]];
    for (std::uint32_t& candidate : candidates) {
      candidate =
          cloud.steps[std::ranges::lower_bound(cumulative, uniform(engine) * total) - cumulative.begin()];
    }
    add_seed(std::ranges::min(candidates, {}, potential_with), cluster);
  }
  return labels;
}

// The mean of each cluster, known by its inner products.
class Centres {
 public:
  Centres(const Cloud& cloud, const Labels& labels)
      : points_(cloud.size()),
        sizes_(std::ranges::max(labels) + 1),
        products_(sizes_.size() * sizes_.size()) {
    for (std::size_t point = 0; point < points_; ++point) sizes_[labels[point]] += cloud.weights[point];
    const auto share = [&](std::size_t point) { return cloud.weights[point] / sizes_[labels[point]]; };
    with_points_.resize(count() * points_);
    for (std::size_t member = 0; member < points_; ++member) {
      double* const row = &with_points_[labels[member] * points_];
      const double weight = share(member);
      for (std::size_t point = 0; point < points_; ++point)
        row[point] += weight * cloud.cosine(member, point);
    }
    for (std::size_t centre = 0; centre < count(); ++centre) {
      for (std::size_t member = 0; member < points_; ++member) {
        products_[centre * count() + labels[member]] +=
            share(member) * with_points_[centre * points_ + member];
      }
    }
  }

  std::size_t count() const { return sizes_.size(); }

  double distance(std::size_t a, std::size_t b) const {
    return std::sqrt(std::max(product(a, a) + product(b, b) - 2 * product(a, b), 0.0));
  }

  // A cluster that has lost all its points stays empty.
  Labels nearest() const {
    Labels labels(points_);
    std::vector<double> least(points_, infinity);
    for (std::uint32_t centre = 0; centre < count(); ++centre) {
      if (sizes_[centre] == 0) continue;
      for (std::size_t point = 0; point < points_; ++point) {
        const double excess = product(centre, centre) - 2 * with_points_[centre * points_ + point];
        if (excess >= least[point]) continue;
        least[point] = excess;
        labels[point] = centre;
      }
    }
    return labels;
  }

 private:
  double product(std::size_t a, std::size_t b) const { return products_[a * count() + b]; }

  std::size_t points_;
  std::vector<double> sizes_;
  std::vector<double> products_;     // Of every two centres.
  std::vector<double> with_points_;  // A row for each centre.
};

// Lloyd's iteration.
Labels k_means(const Cloud& cloud) {
  Labels labels(cloud.size());
  std::iota(labels.begin(), labels.end(), 0);
  if (cloud.size() <= max_graph_nodes) return labels;
  labels = seeded_labels(cloud);
  for (int iteration = 0; iteration < max_iterations; ++iteration) {
    Labels next = Centres(cloud, labels).nearest();
    if (next == labels) break;
    labels = std::move(next);
  }
  return labels;
}

}  // namespace

Walk cluster_steps(std::span<const float> cosines, std::size_t points, std::span<const std::uint32_t> steps) {
  if (steps.empty()) return {};
  Cloud cloud{cosines, steps, std::vector<double>(points)};
  for (const std::uint32_t point : steps) ++cloud.weights[point];
  const Labels labels = k_means(cloud);
  const Centres centres(cloud, labels);

  Walk walk;
  walk.nodes = centres.count();
  for (const std::uint32_t point : steps) walk.path.push_back(labels[point]);
  for (std::size_t a = 0; a < walk.nodes; ++a) {
    for (std::size_t b = 0; b < walk.nodes; ++b) walk.distances.push_back(centres.distance(a, b));
  }
  return walk;
}

}  // namespace libreward
