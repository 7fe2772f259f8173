#include "scoring/job.h"

#include <algorithm>

#include "reward/assessment.h"
#include "scoring/call.h"

namespace libreward {
namespace {

// `vectors` are those of the trace, the problem, the solutions and the siblings, in this order.
EmbeddedRollout with_vectors(const ParsedRollout& parsed, UnitVectors vectors, std::size_t width) {
  const auto take = [&](const ParsedText& text) {
    const EmbeddedText embedded{text, vectors.first(text.points.size())};
    vectors = vectors.subspan(text.points.size());
    return embedded;
  };
  EmbeddedRollout embedded{width, take(*parsed.trace), take(parsed.gold->problem), {}, {}};
  for (const ParsedText& solution : parsed.gold->solutions) embedded.solutions.push_back(take(solution));
  for (const auto& sibling : parsed.siblings) embedded.siblings.push_back(take(*sibling));
  return embedded;
}

}  // namespace

Job::Job(ParsedRollout parsed, const RewardSettings& settings, std::size_t width, std::shared_ptr<Call> call,
         Workers& workers)
    : parsed_(std::move(parsed)),
      settings_(settings),
      width_(width),
      call_(std::move(call)),
      workers_(workers) {
  std::size_t longest_reference = 0;
  const auto request = [&](const ParsedText& text, bool is_gold) {
    for (const Point& point : text.points)
      steps.push_back({point.key, text.steps[point.first_step].tokens, is_gold});
    bytes_ += text.bytes() + text.points.size() * width * sizeof(float);
    if (&text != parsed_.trace.get()) longest_reference = std::max(longest_reference, text.steps.size());
  };
  request(*parsed_.trace, false);
  request(parsed_.gold->problem, true);
  for (const ParsedText& solution : parsed_.gold->solutions) request(solution, true);
  for (const auto& sibling : parsed_.siblings) request(*sibling, false);

  const std::size_t similarities = rollout().wants_details ? longest_reference : 0;
  bytes_ += sizeof(Job) + rollout().trace.size() + rollout().problem.size() +
            parsed_.trace->steps.size() * (sizeof(StepReward) + similarities * sizeof(float));
  for (const std::string& solution : rollout().solutions) bytes_ += solution.size();
}

bool Job::abandoned() const { return call_->closed(); }

void Job::embedded(std::exception_ptr embedding_failure) noexcept {
  failure = embedding_failure;
  try {
    workers_.post([self = shared_from_this()] { self->finish(); });
  } catch (...) {
    failure = std::current_exception();
    call_->complete(*this);
  }
}

void Job::finish() noexcept {
  try {
    if (!failure && !abandoned()) {
      std::vector<const float*> rows(vectors.size());
      std::ranges::transform(vectors, rows.begin(), &StepVector::get);
      result = assess(parsed_.rollout, with_vectors(parsed_, rows, width_), settings_);
    }
  } catch (...) {
    failure = std::current_exception();
  }
  call_->complete(*this);
}

}  // namespace libreward
