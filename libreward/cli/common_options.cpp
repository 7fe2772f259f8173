#include "cli/common_options.h"

#include <iostream>
#include <sstream>

#include "base/error.h"
#include "cli/output_file.h"
#include "cli/python_module.h"
#include "cli/terminal.h"

namespace libreward {
namespace {

Scorer with_warnings_shown(Scorer scorer) {
  std::istringstream warnings(scorer.info().warnings);
  for (std::string line; std::getline(warnings, line);) std::cerr << "reward: " << printable(line) << '\n';
  return scorer;
}

}  // namespace

std::vector<Option> CommonOptions::declare_files(const std::string& input_name) {
  return {
      {input_name, "", "JSON Lines, a JSON array or Parquet; - is standard input", &rollouts_path},
      {"--gold", "FILE", "Supplies problem, solutions and answer, by id or by the problem's text",
       &gold_path},
      {"--field", "FIELD=SOURCE", "Where the files keep a field, as in trace=completion; may be repeated",
       &rollouts_path.fields->assignments},
      {"-o,--output", "FILE", "Written whole or not at all; - is standard output", &output_path},
  };
}

std::vector<Option> CommonOptions::declare() {
  std::vector<Option> options = declare_files("ROLLOUTS");
  options.insert(
      options.end(),
      {
          {"--config", "FILE", "A YAML file, or default, fast or paper", &config_path},
          {"--device", "DEVICE", "auto (the default), cpu, cuda or cuda:N", &scorer.device},
          {"--threads", "N", "Overrides the config; 0 is all available cores", &threads},
          {"--cache", "DIR", "Keeps step vectors here for later runs; safe to delete", &scorer.cache_folder},
      });
  return options;
}

void CommonOptions::check_paths() const {
  if (rollouts_path == "-" && gold_path == "-") {
    throw Error(ErrorKind::argument, "the rollouts and the gold cannot both be standard input");
  }
  for (const std::string& input : std::initializer_list<std::string>{rollouts_path, gold_path, config_path}) {
    if (OutputFile::would_overwrite(output_path, input == "-" ? "/dev/stdin" : input)) {
      throw Error(ErrorKind::argument, "the output would overwrite the input " + input);
    }
  }
}

std::unique_ptr<GoldTable> CommonOptions::load_gold(Solutions solutions) const {
  if (gold_path.empty()) return nullptr;
  InputFile file(gold_path);
  return std::make_unique<GoldTable>(file.records(), solutions);
}

Config CommonOptions::config() const {
  Config config = config_path.empty() ? default_config() : load_config(config_path);
  if (threads >= 0) config.threads = threads;
  return config;
}

Scorer CommonOptions::load_scorer(const Config& config) const {
  try {
    return with_warnings_shown({config, scorer});
  } catch (const Error& error) {
    // Asking Python only after a miss spares every other run from importing the hub's client.
    if (error.kind() != ErrorKind::model || !run_python_module("libreward.download", config.model)) throw;
  }
  return with_warnings_shown({config, scorer});
}

}  // namespace libreward
