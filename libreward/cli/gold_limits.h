#pragma once

#include <optional>
#include <string>

#include "config/config.h"
#include "records/gold.h"
#include "text/wordpiece.h"

namespace libreward {

// Tells whether a scorer would refuse some gold as too long, without loading the network.
class GoldLimits {
 public:
  explicit GoldLimits(Config config) : config_(std::move(config)) {}

  // The scorer's reason, or nothing. Only gold that comes near the limits needs the model's vocabulary.
  std::optional<std::string> excess(const Gold& gold);

 private:
  Config config_;
  std::optional<WordPiece> tokenizer_;
  std::size_t max_step_tokens_ = 0;
};

}  // namespace libreward
