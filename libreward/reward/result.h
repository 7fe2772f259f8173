#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reward/error_cues.h"
#include "topology/features.h"

namespace libreward {

struct Term {
  std::string name;
  double value = 0;
};

// `name` is a string literal.
struct Flag {
  std::string_view name;
  bool raised = false;
};

// A step's bytes in the trace, and its share of the reward.
struct StepReward {
  std::size_t start = 0;
  std::size_t end = 0;
  double reward = 0;
  double credit = 0;     // What the step earns on its own, from 0 to 1.
  double advantage = 0;  // If the result has one.
};

// What was measured of a rollout, before any exponent is applied.
struct Evidence {
  bool empty = true;
  bool has_reference = false;
  std::size_t bytes = 0;  // Of the trace.
  double alignment_score = 0;
  std::vector<Term> terms;  // The formula's, in its order, and then the extra ones.
  AllFeatures features;     // Those that neither the config nor the rollout asks for may be left undefined.
  std::vector<CuedPassage> passages;  // If the rollout asked for analysis.
  std::vector<float>
      nearest_gold;  // Likewise: each distinct step's best cosine to the problem and references.
};

// Scores that a reward has to beat to be worth its cost.
struct Baselines {
  double cosine = 0;               // Between the mean vectors of the trace and of a reference.
  double trace_steps_matched = 0;  // The mean of each step's best cosine, in any order, as in ROSCOE.
  double gold_steps_matched = 0;   // Likewise from the reference's side.
  double answer_step = 0;          // The cosine between the steps that state the answer.
};

struct Details;

// Under one config, every result has the same features, flags and built-in terms, in the same order.
struct Result {
  double reward = 0;
  double process_reward = 0;        // Before the outcome is mixed in.
  std::optional<double> advantage;  // In a group.
  double alignment_score = 0;
  double alignment_coverage = 0;
  std::vector<Term> features;
  std::vector<Term> terms;
  std::vector<Flag> flags;
  std::vector<StepReward> steps;
  std::optional<std::size_t> likely_error;  // An index into `steps`.
  Evidence evidence;
  Baselines baselines;                     // If the rollout asked for analysis.
  std::shared_ptr<const Details> details;  // If the rollout asked for them.
};

}  // namespace libreward
