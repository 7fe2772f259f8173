#pragma once

#include <vector>

#include "reward/geometry.h"
#include "reward/reading.h"

namespace libreward {

// How far a step counts, from 0 to 1. It depends on no later step. An exact repeat and an unread step have 0.
struct Worth {
  bool first = false;   // Whether it is read, and no earlier step has its tokens.
  double on_topic = 0;  // By its nearest step in the problem and solutions.
  double useful = 0;    // On topic, and unlike both the problem and all earlier steps.
};

std::vector<Worth> worth_of_steps(const Reading& reading, const Geometry& geometry);

}  // namespace libreward
