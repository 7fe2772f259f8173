#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "alignment/alignment.h"
#include "encoder/precision.h"
#include "reward/evidence.h"
#include "text/steps.h"

namespace libreward {

inline constexpr int config_version = 1;

// A calibration starts and ends with these, since YAML that is cut at the end of a line is still YAML.
inline constexpr std::string_view calibration_opening = "# Fitted on ";
inline constexpr std::string_view calibration_closing = "# End of the calibration.";

enum class Formula { progress, paper };

struct Standardisation {
  double mean = 0;
  double deviation = 1;
};

struct FeatureCluster {
  std::string name;
  std::vector<std::size_t> features;  // Indices into `all_feature_names`.
  double weight = 0;
  double gold_free_weight = 0;
};

constexpr std::size_t feature_index(std::string_view name) {
  return static_cast<std::size_t>(std::ranges::find(all_feature_names, name) - all_feature_names.begin());
}

// What a calibration is valid for.
struct CalibratedFor {
  std::string encoder;  // The weights' fingerprint; empty if any will do.
  Precision precision = Precision::automatic;
};

// configs/default.yaml explains each.
struct Config {
  std::string model;
  Precision precision = Precision::automatic;
  int threads = 0;
  int memory_cache_mb = 0;
  int gpu_memory_mb = 0;

  LongSteps long_steps = LongSteps::split;
  AlignmentMode alignment_mode = AlignmentMode::global;
  double alignment_gap = 0;

  Formula formula = Formula::progress;
  double process_weight = 0;
  AlignmentTerms exponents{};
  double mean_alignment = 0;
  // Every member of a cluster has one.
  std::array<std::optional<Standardisation>, all_feature_names.size()> features;
  std::vector<FeatureCluster> clusters;
  CalibratedFor calibrated_for;
};

Config default_config();
Config paper_config();
// Keys that are left out keep their default. Errors name `source_name`, the line and the cause.
Config parse_config(std::string_view yaml, const std::string& source_name);
Config load_config(const std::filesystem::path& path);
// Every setting that affects rewards, in a fixed order and with all its bits.
std::string config_yaml(Config config);

}  // namespace libreward
