#include "cli/gold_limits.h"

#include <algorithm>

#include "base/error.h"
#include "encoder/model_files.h"
#include "reward/prepared_gold.h"
#include "topology/persistence.h"

namespace libreward {
namespace {

// A token takes a byte at least. A step ends at a line end or a stop, or is split off a long one.
bool is_far_from_the_limits(const Rollout& rollout) {
  constexpr std::size_t fewest_bytes_in_a_long_step = 128;
  std::size_t bytes = 0;
  std::size_t step_ends = 0;
  const auto count = [&](const std::string& text) {
    bytes += text.size();
    step_ends += 1 + std::ranges::count_if(text, [](unsigned char c) {
                   return c < ' ' || c == '.' || c == '?' || c == '!' || c == '>' || c >= 0xC0;
                 });
  };
  count(rollout.problem);
  std::ranges::for_each(rollout.solutions, count);
  return bytes <= max_distinct_tokens && step_ends + bytes / fewest_bytes_in_a_long_step <= max_exact_points;
}

}  // namespace

std::optional<std::string> GoldLimits::excess(const Gold& gold) try {
  Rollout rollout;
  rollout.problem = gold.problem;
  rollout.solutions = gold.solutions;
  if (is_far_from_the_limits(rollout)) return std::nullopt;
  if (!tokenizer_) {
    const ModelFiles model = find_model(config_.model);
    tokenizer_.emplace(model.vocabulary);
    max_step_tokens_ = model.max_tokens;
  }
  prepare_gold(rollout, {config_, *tokenizer_, max_step_tokens_});
  return std::nullopt;
} catch (const Error& error) {
  const bool is_unsure = error.kind() == ErrorKind::model;
  return std::string(is_unsure ? "probably: counting its tokens needs the model, but " : "") + error.what();
}

}  // namespace libreward
