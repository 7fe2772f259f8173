#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "reward/evidence.h"
#include "reward/worth.h"

// The factors that make padding, repeating and scrambling cost. They are not fitted: honest rollouts do
// little of any, so data would give them no weight.
namespace libreward {

// Where a text states its final answer.
struct Conclusion {
  std::size_t step = 0;
  bool hedged = false;  // Whether it boxed another answer first.
};

std::optional<Conclusion> conclusion_of(std::string_view text, std::span<const Step> steps);

// The trace must have a step.
Guards guards_of(std::string_view trace, std::span<const Step> steps, const Geometry& geometry,
                 std::span<const Worth> worth, std::optional<Conclusion> conclusion);

}  // namespace libreward
