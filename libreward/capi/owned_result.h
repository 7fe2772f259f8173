#pragma once

#include <libreward/reward.h>

#include <vector>

#include "reward/result.h"

namespace libreward {

// A reward_result together with the arrays that it points to.
class OwnedResult : public reward_result {
 public:
  explicit OwnedResult(const Result& result);
  OwnedResult(const OwnedResult&) = delete;
  OwnedResult& operator=(const OwnedResult&) = delete;

 private:
  const reward_details* keep(const Details& details);

  std::vector<Term> named_features_, named_terms_;  // They hold the names.
  std::vector<reward_value> features_;
  std::vector<reward_value> terms_;
  std::vector<reward_value> flags_;
  std::vector<reward_step> steps_;
  std::vector<double> step_advantages_;

  reward_details details_{};
  std::vector<reward_value> topology_, graph_;
  std::vector<reward_bar> h0_, h1_;
  std::vector<reward_pair> pairs_;
};

}  // namespace libreward
