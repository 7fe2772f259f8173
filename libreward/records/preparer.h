#pragma once

#include <optional>
#include <string>

#include "records/gold.h"

namespace libreward {

// Turns what a trainer hands over into a rollout: finds its gold, takes the prompt and chat tokens off its
// trace, and judges its answer. Safe from many threads.
class Preparer {
 public:
  // Unless `gold_free`, a request for which no gold is known is an error.
  Preparer(std::optional<GoldTable> gold, bool gold_free);

  // The rollout as one line of JSON. With `judge`, one without an `outcome` gets that of the numeric check.
  std::string prepare(const Record& request, bool judge) const;

 private:
  Gold gold_of(const Record& request) const;

  std::optional<GoldTable> gold_;
  bool gold_free_;
};

}  // namespace libreward
