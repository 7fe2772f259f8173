#pragma once

#include <exception>
#include <memory>
#include <vector>

#include "embedding/embedder.h"
#include "reward/prepared_gold.h"
#include "reward/result.h"

namespace libreward {

class Call;

// A rollout with its texts parsed. Other rollouts may share each.
struct ParsedRollout {
  Rollout rollout;
  std::shared_ptr<const ParsedText> trace;
  std::shared_ptr<const PreparedGold> gold;
  std::vector<std::shared_ptr<const ParsedText>> siblings;  // Those that serve as its references.
};

// One rollout on its way through the encoder and the reward.
class Job final : public EmbeddingRequest, public std::enable_shared_from_this<Job> {
 public:
  // `settings` must outlive the job, or be the rollout's own.
  Job(ParsedRollout parsed, const RewardSettings& settings, std::size_t width, std::shared_ptr<Call> call,
      Workers& workers);

  bool abandoned() const override;
  void embedded(std::exception_ptr embedding_failure) noexcept override;

  Rollout& rollout() { return parsed_.rollout; }
  // About how much it occupies until its result is delivered.
  std::size_t bytes() const { return bytes_; }

  Result result;
  std::exception_ptr failure;
  bool done = false;

 private:
  void finish() noexcept;

  ParsedRollout parsed_;
  const RewardSettings& settings_;
  std::size_t width_;
  std::shared_ptr<Call> call_;
  Workers& workers_;
  std::size_t bytes_ = 0;
};

}  // namespace libreward
