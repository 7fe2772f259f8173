#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace libreward {

// The longest trace, problem or solution. A longer one is the caller's mistake: no policy writes it.
inline constexpr std::size_t max_text_bytes = std::size_t{16} << 20;

struct Rollout {
  std::string trace;                   // Any bytes.
  std::string problem;                 // Empty if unknown.
  std::vector<std::string> solutions;  // Gold texts.
  std::optional<bool> outcome;         // The verdict of the caller's own verifier.
  bool wants_details = false;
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

struct Details;

// Under one config, every result has the same features, terms and flags, in the same order.
struct Result {
  double reward = 0;
  double alignment_score = 0;
  double alignment_coverage = 0;
  std::vector<Term> features;
  std::vector<Term> terms;
  std::vector<Flag> flags;
  std::vector<StepReward> steps;
  std::shared_ptr<const Details> details;  // If the rollout asked for them.
};

}  // namespace libreward
