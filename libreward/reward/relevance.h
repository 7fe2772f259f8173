#pragma once

#include <vector>

#include "reward/geometry.h"

namespace libreward {

// How far a step counts, from 0 to 1. It depends on no later step. An exact repeat and an unread step have 0.
struct Relevance {
  double on_topic = 0;  // By its nearest step in the problem and the references.
  double useful = 0;    // On topic, and unlike both the problem and all earlier steps.
};

std::vector<Relevance> relevance_of_steps(const ParsedText& trace, const Geometry& geometry,
                                          const Thresholds& thresholds);

}  // namespace libreward
