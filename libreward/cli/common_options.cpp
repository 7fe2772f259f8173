#include "cli/common_options.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "cli/input_file.h"
#include "cli/output_file.h"
#include "error.h"

namespace libreward {
namespace {

// Asking Python only after a miss spares every other run from importing the hub's client.
bool fetch_model(std::string model) {
  char* python = std::getenv("LIBREWARD_PYTHON");
  if (python == nullptr) return false;
  std::string module_option = "-mlibreward.download";
  const std::array<char*, 4> arguments = {python, module_option.data(), model.data(), nullptr};
  pid_t child = 0;
  int status = 0;
  return posix_spawn(&child, python, nullptr, nullptr, arguments.data(), environ) == 0 &&
         waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace

std::vector<Option> CommonOptions::declare() {
  return {
      {"ROLLOUTS", "", "JSON Lines or a JSON array; - is standard input", &rollouts_path},
      {"--gold", "FILE", "Supplies problem, solutions and answer by id", &gold_path},
      {"--config", "FILE", "YAML settings; those left out keep their default", &config_path},
      {"--device", "DEVICE", "auto (the default), cpu, cuda or cuda:N", &scorer.device},
      {"--threads", "N", "Overrides the config; 0 is all available cores", &threads},
      {"--cache", "DIR", "Keeps step vectors here for later runs; safe to delete", &scorer.cache_folder},
      {"-o,--output", "FILE", "Written whole or not at all; - is standard output", &output_path},
  };
}

void CommonOptions::check_paths() const {
  if (rollouts_path == "-" && gold_path == "-") {
    throw Error(ErrorKind::argument, "the rollouts and the gold cannot both be standard input");
  }
  for (const std::string& input : {rollouts_path, gold_path, config_path}) {
    if (OutputFile::would_overwrite(output_path, input == "-" ? "/dev/stdin" : input)) {
      throw Error(ErrorKind::argument, "the output would overwrite the input " + input);
    }
  }
}

std::unique_ptr<GoldTable> CommonOptions::load_gold() const {
  if (gold_path.empty()) return nullptr;
  InputFile file(gold_path);
  return std::make_unique<GoldTable>(file.records());
}

Config CommonOptions::config() const {
  Config config = config_path.empty() ? default_config() : load_config(config_path);
  if (threads >= 0) config.threads = threads;
  return config;
}

Scorer CommonOptions::load_scorer(const Config& config) const {
  try {
    return {config, scorer};
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::model || !fetch_model(config.model)) throw;
  }
  return {config, scorer};
}

}  // namespace libreward
