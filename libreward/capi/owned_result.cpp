#include "capi/owned_result.h"

#include "reward/details.h"

namespace libreward {
namespace {

reward_value named(std::string_view name, double value) {
  return {name.data(), value};  // NOLINT(bugprone-suspicious-stringview-data-usage): it ends in a NUL.
}

}  // namespace

OwnedResult::OwnedResult(const Result& result)
    : reward_result{}, named_features_(result.features), named_terms_(result.terms) {
  for (const Term& feature : named_features_) features_.push_back(named(feature.name, feature.value));
  for (const Term& term : named_terms_) terms_.push_back(named(term.name, term.value));
  for (const Flag& flag : result.flags) flags_.push_back(named(flag.name, flag.raised ? 1 : 0));
  for (const StepReward& step : result.steps) {
    steps_.push_back({step.start, step.end, step.reward});
    if (result.advantage) step_advantages_.push_back(step.advantage);
  }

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
      .details = result.details ? keep(*result.details) : nullptr,
      .process_reward = result.process_reward,
      .advantage = result.advantage.value_or(0),
      .step_advantages = step_advantages_.empty() ? nullptr : step_advantages_.data(),
      .likely_error = result.likely_error ? &steps_[*result.likely_error] : nullptr,
  };
}

const reward_details* OwnedResult::keep(const Details& details) {
  for (std::size_t i = 0; i < all_feature_names.size(); ++i) {
    topology_.push_back(named(all_feature_names[i], details.topology[i].value_or(0)));
  }
  for (std::size_t i = 0; i < graph_feature_names.size(); ++i) {
    graph_.push_back(named(graph_feature_names[i], details.graph[i]));
  }
  for (const auto [birth, death] : details.diagrams.h0) h0_.push_back({birth, death});
  for (const auto [birth, death] : details.diagrams.h1) h1_.push_back({birth, death});
  for (const auto& [step, gold_step] : details.alignment.pairs) {
    pairs_.push_back({step, gold_step, details.similarity(step, gold_step)});
  }
  details_ = {
      .struct_size = sizeof(reward_details),
      .topology = topology_.data(),
      .topology_count = topology_.size(),
      .graph = graph_.data(),
      .graph_count = graph_.size(),
      .h0 = h0_.data(),
      .h0_count = h0_.size(),
      .h1 = h1_.data(),
      .h1_count = h1_.size(),
      .pairs = pairs_.data(),
      .pair_count = pairs_.size(),
  };
  return &details_;
}

}  // namespace libreward
