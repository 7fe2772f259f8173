#pragma once

#include <cstddef>
#include <string>

#include "records/score_records.h"

namespace libreward {

// Results for a person to read, a row at a time. The terms that do not fit in the width are left out.
class ResultTable {
 public:
  ResultTable(std::size_t columns, bool with_steps) : columns_(columns), with_steps_(with_steps) {}

  // The first row comes with the heading.
  std::string row(const ScoredRecord& scored);

 private:
  std::string heading(const Result& result);
  std::string step_rows(const ScoredRecord& scored) const;

  std::size_t columns_;
  bool with_steps_;
  std::size_t rows_ = 0;
  std::size_t shown_terms_ = 0;
};

}  // namespace libreward
