// Drives a target without libFuzzer: fuzz_<name> RUNS FOLDER checks seeded random edits of the folder's
// files.

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "base/files.h"
#include "target.h"

// NOLINTNEXTLINE(bugprone-exception-escape): ending abnormally is how a target reports.
int main(int count, char** arguments) {
  using namespace libreward;
  require(count == 3, "the arguments are RUNS and FOLDER");
  std::vector<std::string> seeds;
  for (const auto& file : std::filesystem::directory_iterator(arguments[2])) {
    seeds.push_back(read_file(file.path(), ErrorKind::io));
    check_properties(seeds.back());
  }
  require(!seeds.empty(), "the folder has seeds");
  std::ranges::sort(seeds);

  std::mt19937_64 random(0);  // NOLINT(bugprone-random-generator-seed): a failure must come again.
  const auto below = [&](std::size_t bound) { return random() % bound; };
  for (long runs = std::stol(arguments[1]); runs > 0; --runs) {
    std::string input = seeds[below(seeds.size())];
    for (std::size_t edits = 1 + below(4); edits > 0; --edits) {
      const std::string& donor = seeds[below(seeds.size())];
      const std::size_t from = below(donor.size());
      const std::string piece =
          below(4) == 0 ? std::string(1, static_cast<char>(random())) : donor.substr(from, below(12));
      const std::size_t at = below(input.size() + 1);
      input.replace(at, below(4), piece);
    }
    check_properties(input);
  }
}
