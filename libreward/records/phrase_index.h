#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "records/stated_problem.h"

namespace libreward {

// Finds which of many wordings stands inside another one.
class PhraseIndex {
 public:
  struct Found {
    std::vector<std::size_t> values;  // Empty if no phrase is there.
    Passage passage;
  };

  // An empty phrase is never found.
  void add(const Wording& phrase, std::size_t value);

  // The phrase that ends last in `wording`, since a prompt's worked examples come before its problem; of
  // several, the longest. A phrase neither starts nor ends inside a word or a number.
  Found find_last(const Wording& wording) const;

 private:
  std::map<std::string, std::vector<std::size_t>, std::less<>> values_;
};

}  // namespace libreward
