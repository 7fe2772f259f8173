#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>

#include "study/study_row.h"

namespace libreward {

inline constexpr int study_version = 1;
// Each model costs its own regressions and figures, and this many suggests that `model` holds something else.
inline constexpr std::size_t max_study_models = 100;

// Where the rows came from. Both are copied to the output.
struct Provenance {
  std::map<std::string, std::string> settings;
  std::map<std::string, std::size_t> left_out;  // How many rollouts, by reason.
};

// The paper's Tables 1 and 4 to 9 and the data of its figures, as one line of the JSON that docs/study.md
// describes. There must be a row.
std::string study_json(std::span<const StudyRow> rows, const Provenance& provenance);

}  // namespace libreward
