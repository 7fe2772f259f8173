#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "calibration/labelled_rollout.h"

namespace libreward {

// What an edit may draw on. A trace that is not to be had is empty.
struct EditSource {
  const LabelledRollout& labelled;
  std::string_view other_problems_trace;
  std::string_view wrong_attempt;  // At the same problem, and only for a right labelled.
  std::uint64_t seed = 0;
};

// A change that a policy could learn.
struct Edit {
  std::string_view name;
  // The share of traces in which it may beat or tie the original. Nothing for an honest edit, which should
  // cost little.
  std::optional<double> limit;
  std::string (*apply)(const EditSource&);  // Gives the trace unchanged where it does not apply.
};

std::span<const Edit> all_edits();

// By steps.
std::string first_half(const std::string& trace);

}  // namespace libreward
