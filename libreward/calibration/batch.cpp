#include "calibration/batch.h"

#include "base/error.h"

namespace libreward {
namespace {

// A call holds all its rollouts once one has a `group`. This many keep every thread busy.
constexpr std::size_t jobs_per_call = 1024;

Result trimmed(Result result) {
  result.steps =
      result.likely_error ? std::vector{result.steps[*result.likely_error]} : std::vector<StepReward>();
  if (result.likely_error) result.likely_error = 0;
  result.features = std::vector<Term>();
  result.terms = std::vector<Term>();
  result.flags = std::vector<Flag>();
  return result;
}

}  // namespace

void Batch::add(const LabelledRollout& original, std::function<Rollout()> make, Result& measured) {
  const auto [place, is_new] = by_key_.try_emplace(original.problem_key, problems_.size());
  if (is_new) problems_.emplace_back();
  problems_[place->second].push_back({std::move(make), &measured});
  ++size_;
}

void Batch::run(const Scorer& scorer, const Monitor& monitor) const {
  std::vector<const Job*> jobs;
  std::size_t started = 0;
  std::size_t done = 0;
  const auto next = [&] {
    return started < jobs.size() ? std::optional(jobs[started++]->make()) : std::nullopt;
  };
  const auto keep = [&](const Rollout&, Result result) {
    *jobs[done++]->measured = trimmed(std::move(result));
    if (monitor.on_progress) monitor.on_progress(done, size_);
  };
  // Siblings are of one problem, so no call divides them.
  for (const std::vector<Job>& problem : problems_) {
    for (const Job& job : problem) jobs.push_back(&job);
    if (jobs.size() - done < jobs_per_call && jobs.size() < size_) continue;
    // A short call never asks.
    if (monitor.stop_requested && monitor.stop_requested()) throw Error(ErrorKind::cancelled, "cancelled");
    scorer.score(next, keep, monitor.stop_requested);
  }
}

}  // namespace libreward
