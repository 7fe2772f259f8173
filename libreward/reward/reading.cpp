#include "reward/reading.h"

#include <algorithm>
#include <unordered_map>

#include "base/error.h"
#include "reward/gold_text.h"
#include "topology/persistence.h"

namespace libreward {
namespace {

// With `max_exact_points`, it bounds the work for a trace, and again for its problem and solutions together.
constexpr std::size_t max_distinct_tokens = 262144;
// Ample for that many tokens. Past it, gold is refused without being read.
constexpr std::size_t max_gold_bytes = std::size_t{4} << 20;

std::size_t gold_bytes(const Rollout& rollout) {
  std::size_t bytes = rollout.problem.size();
  for (const std::string& solution : rollout.solutions) bytes += solution.size();
  return bytes;
}

void check_sizes(const Rollout& rollout) {
  if (rollout.trace.size() > max_text_bytes) {
    throw Error(ErrorKind::argument,
                "a trace is longer than " + std::to_string(max_text_bytes >> 20) + " MiB");
  }
  if (gold_bytes(rollout) > max_gold_bytes) {
    throw Error(ErrorKind::argument, "a problem and its solutions are longer than " +
                                         std::to_string(max_gold_bytes >> 20) + " MiB in all");
  }
}

std::size_t bytes_of(const ReadText& text) {
  std::size_t bytes = text.steps.capacity() * sizeof(Step);
  for (const Step& step : text.steps)
    bytes += step.text.capacity() + step.tokens.capacity() * sizeof(TokenId);
  return bytes;
}

class PointSet {
 public:
  PointSet(std::vector<EmbeddingRequest::Step>& points, bool is_gold) : points_(points), is_gold_(is_gold) {}

  ReadText add(Steps steps) {
    ReadText text{.steps = std::move(steps.steps), .points = {}, .long_steps = steps.long_steps};
    text.points.reserve(text.steps.size());
    for (const Step& step : text.steps) {
      text.points.push_back(text.points.size() < max_steps ? point_of(step.tokens) : ReadText::unread);
      text.cut |= text.points.back() == ReadText::unread;
    }
    return text;
  }

 private:
  std::uint32_t point_of(Encoder::Tokens tokens) {
    const Hash key = hash_of(tokens);
    if (const auto found = numbers_.find(key); found != numbers_.end()) return found->second;
    if (numbers_.size() == max_exact_points || tokens_ >= max_distinct_tokens) return ReadText::unread;
    tokens_ += tokens.size();
    points_.push_back({key, tokens, is_gold_});
    return numbers_.emplace(key, numbers_.size()).first->second;
  }

  std::vector<EmbeddingRequest::Step>& points_;
  bool is_gold_;
  std::unordered_map<Hash, std::uint32_t, HashBucket> numbers_;
  std::size_t tokens_ = 0;
};

}  // namespace

Reading read_rollout(const Rollout& rollout, const Config& config, const WordPiece& tokenizer,
                     std::size_t max_step_tokens) {
  check_sizes(rollout);
  const auto steps_of = [&](std::string_view text) {
    return read_steps(text, tokenizer, config.long_steps, max_step_tokens);
  };
  Reading reading;
  reading.trace = PointSet(reading.points, false).add(steps_of(rollout.trace));
  reading.trace_points = reading.points.size();

  PointSet gold(reading.points, true);
  std::size_t gold_steps = 0;
  const auto add_gold = [&](std::string_view text) {
    ReadText read = gold.add(steps_of(text));
    gold_steps += read.steps.size();
    if (read.cut || gold_steps > max_exact_points) {
      throw Error(ErrorKind::argument, "a problem and its solutions have more than " +
                                           std::to_string(max_exact_points) + " steps or " +
                                           std::to_string(max_distinct_tokens) + " tokens in all");
    }
    return read;
  };
  const bool as_written = config.formula == Formula::paper;
  if (!as_written) reading.problem = add_gold(rollout.problem);
  for (const std::string& field : rollout.solutions) {
    for (const std::string& text : as_written ? std::vector{field} : published_solutions(field)) {
      if (ReadText solution = add_gold(text); !solution.steps.empty())
        reading.solutions.push_back(std::move(solution));
    }
  }
  return reading;
}

std::size_t bytes_held(const Rollout& rollout, const Reading& reading, std::size_t width) {
  std::size_t bytes = rollout.trace.size() + gold_bytes(rollout) + bytes_of(reading.trace) +
                      bytes_of(reading.problem) + reading.points.size() * width * sizeof(float);
  std::size_t longest_solution = 0;
  for (const ReadText& solution : reading.solutions) {
    bytes += bytes_of(solution);
    longest_solution = std::max(longest_solution, solution.steps.size());
  }
  const std::size_t similarities = rollout.wants_details ? longest_solution : 0;
  return bytes + reading.trace.steps.size() * (sizeof(StepReward) + similarities * sizeof(float));
}

}  // namespace libreward
