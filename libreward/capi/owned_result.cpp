#include "capi/owned_result.h"

namespace libreward {

OwnedResult::OwnedResult(const Result& result) : reward_result{} {
  // NOLINTBEGIN(bugprone-suspicious-stringview-data-usage): names are literals, so they end in a NUL.
  for (const Term& feature : result.features) features_.push_back({feature.name.data(), feature.value});
  for (const Term& term : result.terms) terms_.push_back({term.name.data(), term.value});
  for (const Flag& flag : result.flags) flags_.push_back({flag.name.data(), flag.raised ? 1.0 : 0.0});
  // NOLINTEND(bugprone-suspicious-stringview-data-usage)
  for (const StepReward& step : result.steps) steps_.push_back({step.start, step.end, step.reward});

  static_cast<reward_result&>(*this) = {
      .struct_size = sizeof(reward_result),
      .reward = result.reward,
      .alignment_score = result.alignment_score,
      .alignment_coverage = result.alignment_coverage,
      .features = features_.data(),
      .feature_count = features_.size(),
      .terms = terms_.data(),
      .term_count = terms_.size(),
      .flags = flags_.data(),
      .flag_count = flags_.size(),
      .steps = steps_.data(),
      .step_count = steps_.size(),
      .details = nullptr,
  };
}

}  // namespace libreward
