#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cli/input_file.h"
#include "records/gold.h"
#include "scoring/scorer.h"

namespace libreward {

struct Inputs {
  std::unique_ptr<GoldTable> gold;  // Null without --gold.
  std::unique_ptr<InputFile> rollouts;
};

void print_warnings(const std::string& lines);

// What every command that reads a file of rollouts takes. An empty path is an option left out.
struct CommonOptions {
  std::string rollouts_path;
  std::string gold_path;
  std::vector<std::string> fields;
  // For the path of a Parquet or CSV file, that of its rows as JSON. The Python entry point converts them.
  std::map<std::string, std::string> converted;
  std::string config_path;
  std::string output_path = "-";
  ScorerOptions scorer{.cache_folder = "", .show_warnings = print_warnings};
  int threads = -1;  // Negative leaves it to the config.

  // Fails if writing the output would destroy an input, or on a --field whose source no record has.
  Inputs open_inputs(Solutions solutions = Solutions::required) const;
  std::unique_ptr<InputFile> open(const std::string& path, std::shared_ptr<FieldMap> map) const;
  Config config() const;
};

}  // namespace libreward
