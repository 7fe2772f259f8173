#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>

#include "alignment/alignment.h"
#include "encoder/precision.h"
#include "text/steps.h"
#include "topology/features.h"

namespace libreward {

inline constexpr int config_version = 1;

enum class Formula { progress, paper };

struct Standardisation {
  double mean = 0;
  double deviation = 1;
};

inline constexpr std::array<std::string_view, 4> cluster_names = {"c2", "c3", "c12", "c16"};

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
  std::array<Standardisation, feature_names.size()> features;
  std::array<double, cluster_names.size()> cluster_weights{};
};

Config default_config();
// Keys that are left out keep their default. Errors name `source_name`, the line and the cause.
Config parse_config(std::string_view yaml, const std::string& source_name);
Config load_config(const std::filesystem::path& path);
// Every setting that affects rewards, in a fixed order and with all its bits.
std::string config_yaml(Config config);

}  // namespace libreward
