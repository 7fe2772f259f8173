#include "cli/common_options.h"

#include <iostream>
#include <sstream>

#include "base/error.h"
#include "cli/output_file.h"
#include "cli/terminal.h"

namespace libreward {
namespace {

void check_paths(const CommonOptions& options) {
  if (options.rollouts_path == "-" && options.gold_path == "-") {
    throw Error(ErrorKind::argument, "the rollouts and the gold cannot both be standard input");
  }
  for (const std::string& input : {options.rollouts_path, options.gold_path, options.config_path}) {
    if (OutputFile::would_overwrite(options.output_path, input == "-" ? "/dev/stdin" : input)) {
      throw Error(ErrorKind::argument, "the output would overwrite the input " + input);
    }
  }
}

// A later record may yet have the source, and a stream cannot be searched ahead.
void warn_of_unused_source(const FieldMap& map) {
  if (const FieldMap::Entry* entry = map.first_unused()) {
    std::cerr << "reward: the first record has no `" << printable(entry->source)
              << "`, which --field names\n";
  }
}

}  // namespace

void print_warnings(const std::string& lines) {
  std::istringstream warnings(lines);
  for (std::string line; std::getline(warnings, line);) std::cerr << "reward: " << printable(line) << '\n';
}

Inputs CommonOptions::open_inputs(Solutions solutions) const {
  check_paths(*this);
  const auto map = std::make_shared<FieldMap>(fields);
  Inputs inputs{nullptr, open(rollouts_path, map)};
  if (!gold_path.empty())
    inputs.gold = std::make_unique<GoldTable>(open(gold_path, map)->records(), solutions);
  if (inputs.rollouts->can_be_read_again()) {
    // Usually one record. The reader fails at the end of the file.
    const std::unique_ptr<InputFile> ahead = open(rollouts_path, map);
    while (map->first_unused() != nullptr && ahead->records().next()) {
    }
  } else {
    inputs.rollouts->records().after_first_record = [map] { warn_of_unused_source(*map); };
  }
  return inputs;
}

std::unique_ptr<InputFile> CommonOptions::open(const std::string& path, std::shared_ptr<FieldMap> map) const {
  const auto as_json = converted.find(path);
  return std::make_unique<InputFile>(as_json != converted.end() ? as_json->second : path, path,
                                     std::move(map));
}

Config CommonOptions::config() const {
  Config config = config_path.empty() ? default_config() : load_config(config_path);
  if (threads >= 0) config.threads = threads;
  return config;
}

}  // namespace libreward
