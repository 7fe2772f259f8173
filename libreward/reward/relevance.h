#pragma once

#include <vector>

#include "reward/derivation.h"
#include "reward/geometry.h"

namespace libreward {

// How far a step counts, from 0 to 1. It depends on no later step. An exact repeat and an unread step have 0.
struct Relevance {
  double on_topic = 0;  // By its nearest step in the problem and the references, or by its claims.
  double useful = 0;    // On topic, and with new claims or unlike the problem and all earlier steps.
  double trusted =
      0;  // How far its claims earn: less if it is off topic, or names so many that some must hit.
};

// The best cosine of a point of the trace to the problem and the references.
float nearest_topic(const Geometry& geometry, std::size_t point);

std::vector<Relevance> relevance_of_steps(const ParsedText& trace, const ParsedText& problem,
                                          const Geometry& geometry, const Derivation& derivation,
                                          const RewardSettings& settings);

}  // namespace libreward
