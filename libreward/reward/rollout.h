#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"

namespace libreward {

// The longest trace, problem or solution. A longer one is the caller's mistake: no policy writes it.
inline constexpr std::size_t max_text_bytes = std::size_t{16} << 20;

struct RewardSettings;

struct Rollout {
  std::string trace;                   // Any bytes.
  std::string problem;                 // Empty if unknown.
  std::vector<std::string> solutions;  // Gold texts.
  std::optional<double> outcome;       // A verifier's verdict, from 0 for wrong to 1 for right.
  std::optional<std::string> group;    // Rollouts of one call that share it are siblings.
  std::optional<std::string> answer;   // Tells right from wrong where there is no outcome; is not paid for.
  std::map<std::string, double> extra_terms;  // The user's own scores; NaN where one has no opinion.
  std::string place;                          // Where it was read, for messages. May be empty.
  bool wants_details = false;
  bool wants_analysis = false;  // All features in the evidence, and the baselines.
  // If not null, read and weighed by these in place of the scorer's. The encoder stays the scorer's.
  std::shared_ptr<const RewardSettings> settings;

  // The caller's mistake.
  [[noreturn]] void refuse(const std::string& cause) const {
    throw Error(ErrorKind::argument, place.empty() ? cause : place + ": " + cause);
  }
};

}  // namespace libreward
