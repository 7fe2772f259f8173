#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "alignment/alignment.h"
#include "reward/error_cues.h"
#include "reward/ramp.h"
#include "text/steps.h"
#include "topology/features.h"

namespace libreward {

// In the order of `formulas()`.
enum class FormulaName { progress, paper };

struct Standardisation {
  double mean = 0;
  double deviation = 1;
};

struct FeatureCluster {
  std::string name;
  std::vector<std::size_t> features;  // Indices into `all_feature_names`.
  double weight = 0;
};

constexpr std::size_t feature_index(std::string_view name) {
  return static_cast<std::size_t>(std::ranges::find(all_feature_names, name) - all_feature_names.begin());
}

// The cosines that depend on the encoder.
struct Thresholds {
  Ramp on_topic;  // Of a step to the problem or a reference.
  Ramp repeat;    // Of a step to the problem or an earlier step.
};

// How far the claims of a step earn.
struct Trust {
  double off_topic = 0;     // In a step that is not on topic at all.
  double many_guesses = 0;  // The rarity of a step's unchecked claims that halves it.
};

using NamedNumbers = std::map<std::string, double, std::less<>>;

// All that decides a reward, given the steps' vectors. configs/default.yaml explains each.
struct RewardSettings {
  LongSteps long_steps = LongSteps::split;
  AlignmentMode alignment_mode = AlignmentMode::global;
  double alignment_gap = 0;

  FormulaName formula = FormulaName::progress;
  double process_weight = 0;
  double step_weight = 0;
  NamedNumbers exponents;  // Of every built-in term, and of the extra terms that the config names.
  std::map<std::string, NamedNumbers, std::less<>> parameters;  // Of every built-in term.
  Trust trust;
  Thresholds thresholds;
  ErrorCues likely_error{};  // The weights.
  // Every member of a cluster has one.
  std::array<std::optional<Standardisation>, all_feature_names.size()> features;
  std::vector<FeatureCluster> clusters;
};

}  // namespace libreward
