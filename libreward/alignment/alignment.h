#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace libreward {

// A view of a matrix with a row for each trace step and a column for each gold step.
struct Similarities {
  const float* data = nullptr;
  std::size_t steps = 0;
  std::size_t gold_steps = 0;
  std::size_t stride = 0;               // Floats from one row to the next.
  const std::uint32_t* rows = nullptr;  // Which row each trace step has; null if each has its own.

  const float* row_of(std::size_t step) const {
    return data + (rows != nullptr ? rows[step] : step) * stride;
  }
};

// The paper's Algorithm 3, and its Equation 1 (Smith-Waterman).
enum class AlignmentMode { global, local };

struct Alignment {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;  // Trace step and gold step, ascending.
  double score = 0;                                            // The mean similarity of the pairs.
  double coverage = 0;                                         // The share of gold steps in a pair.
};

// `gap`, at least 0, is the cost of skipping a step. Ties go to a match, then to skipping a trace step; of
// equally good local alignments, the one that ends first wins. Takes a byte for each similarity.
Alignment align(const Similarities& similarities, AlignmentMode mode, double gap);

// Element i is the largest sum of an in-order, one-to-one matching of trace steps 0..i with the gold steps.
std::vector<double> prefix_totals(const Similarities& similarities);

}  // namespace libreward
