#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/input_file.h"
#include "records/gold.h"
#include "scoring/scorer.h"

namespace libreward {

// What every command that scores a file of rollouts takes. An empty path is an option left out.
struct CommonOptions {
  InputPath rollouts_path;
  InputPath gold_path{{}, rollouts_path.fields};
  std::string config_path;
  std::string output_path = "-";
  ScorerOptions scorer;
  int threads = -1;  // Negative leaves it to the config.

  std::vector<Option> declare();
  // Only those that a command without a scorer needs.
  std::vector<Option> declare_files(const std::string& input_name);

  // Fails if writing the output would destroy an input, or if two inputs claim standard input.
  void check_paths() const;
  // Null without --gold.
  std::unique_ptr<GoldTable> load_gold(Solutions solutions = Solutions::required) const;
  Config config() const;
  // Has a missing model fetched, if the program was started by the Python entry point.
  Scorer load_scorer(const Config& config) const;
};

}  // namespace libreward
