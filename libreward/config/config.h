#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "encoder/precision.h"
#include "reward/settings.h"

namespace libreward {

inline constexpr int config_version = 2;

// A calibration starts and ends with these, since YAML that is cut at the end of a line is still YAML.
inline constexpr std::string_view calibration_opening = "# Fitted on ";
inline constexpr std::string_view calibration_closing = "# End of the calibration.";

// As `calibrated_for.encoder`, says that the config's thresholds may be used with whatever model it names.
inline constexpr std::string_view any_encoder = "any";

// What a calibration is valid for.
struct CalibratedFor {
  std::string encoder;  // The weights' fingerprint; empty if the config does not say.
  Precision precision = Precision::automatic;
};

// configs/default.yaml explains each.
struct Config : RewardSettings {
  std::string model;
  Precision precision = Precision::automatic;
  int threads = 0;
  int memory_cache_mb = 0;
  int disk_cache_mb = 0;
  int gpu_memory_mb = 0;
  CalibratedFor calibrated_for;
  bool has_old_exponents = false;  // Whether a file of version 1 gave them.
};

// The file of that name in configs/: default, fast or paper.
Config built_in_config(std::string_view name);
// Without `calibrated_for`, since configs that name another encoder start from it.
Config default_config();
Config paper_config();
// Keys that are left out keep their default. Errors name `source_name`, the line and the cause.
Config parse_config(std::string_view yaml, const std::string& source_name);
// A path that is no file may be the name of a built-in config.
Config load_config(const std::filesystem::path& path);
// Every setting that affects rewards, in a fixed order and with all its bits.
std::string config_yaml(Config config);

}  // namespace libreward
