#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reward/evidence.h"

namespace libreward {

// The longest trace, problem or solution. A longer one is the caller's mistake: no policy writes it.
inline constexpr std::size_t max_text_bytes = std::size_t{16} << 20;

struct Config;

struct Rollout {
  std::string trace;                   // Any bytes.
  std::string problem;                 // Empty if unknown.
  std::vector<std::string> solutions;  // Gold texts.
  std::optional<double> outcome;       // A verifier's verdict, from 0 for wrong to 1 for right.
  std::optional<std::string> group;    // Rollouts of one call that share it are siblings.
  std::optional<std::string> answer;   // Tells whether a sibling without an outcome is right.
  std::map<std::string, double> extra_terms;
  bool wants_details = false;
  bool wants_analysis = false;  // All features in the evidence, and the baselines.
  // If not null, read and weighed by these in place of the scorer's. The encoder stays the scorer's.
  std::shared_ptr<const Config> settings;
};

// `name` is a string literal.
struct Term {
  std::string_view name;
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
};

// Scores that a reward has to beat to be worth its cost.
struct Baselines {
  double cosine = 0;               // Between the mean vectors of the trace and of gold.
  double trace_steps_matched = 0;  // The mean of each step's best cosine, in any order, as in ROSCOE.
  double gold_steps_matched = 0;   // Likewise from gold's side.
  double answer_step = 0;          // The cosine between the steps that state the answer.
};

struct Details;

// Under one config, every result has the same features, terms and flags, in the same order.
struct Result {
  double reward = 0;
  double process_reward = 0;  // Before the outcome is mixed in.
  double alignment_score = 0;
  double alignment_coverage = 0;
  std::vector<Term> features;
  std::vector<Term> terms;
  std::vector<Flag> flags;
  std::vector<StepReward> steps;
  Evidence evidence;
  Baselines baselines;                     // If the rollout asked for analysis.
  std::shared_ptr<const Details> details;  // If the rollout asked for them.
};

}  // namespace libreward
