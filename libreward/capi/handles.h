#pragma once

#include <libreward/reward.h>

#include <optional>
#include <string>

#include "records/gold.h"
#include "scoring/scorer.h"

// NOLINTBEGIN(readability-identifier-naming): the C header names these.
struct reward_config : libreward::Config {
  std::string yaml = config_yaml(*this);
};

struct reward_scorer : libreward::Scorer {
  using Scorer::Scorer;
};

struct reward_preparer {
  std::optional<libreward::GoldTable> table;
  bool gold_free;

  const libreward::GoldTable* gold() const { return table ? &*table : nullptr; }
};
// NOLINTEND(readability-identifier-naming)
