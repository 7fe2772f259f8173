#include "reward/prepared_gold.h"

#include "reward/formula.h"
#include "topology/persistence.h"

namespace libreward {
namespace {

// Ample for `max_distinct_tokens`. Past it, gold is refused without being read.
constexpr std::size_t max_gold_bytes = std::size_t{4} << 20;

void check_bytes(const Rollout& rollout) {
  std::size_t bytes = rollout.problem.size();
  for (const std::string& solution : rollout.solutions) bytes += solution.size();
  if (bytes <= max_gold_bytes) return;
  rollout.refuse("a problem and its solutions are longer than " + std::to_string(max_gold_bytes >> 20) +
                 " MiB in all");
}

}  // namespace

std::size_t PreparedGold::bytes() const {
  std::size_t total = problem.bytes();
  for (const ParsedText& solution : solutions) total += solution.bytes();
  return total;
}

PreparedGold prepare_gold(const Rollout& rollout, const TextParser& parse) {
  check_bytes(rollout);
  std::size_t steps = 0;
  std::size_t tokens = 0;
  const auto within_limits = [&](std::string_view text) {
    ParsedText parsed = parse(text);
    steps += parsed.steps.size();
    tokens += parsed.distinct_tokens;
    if (parsed.cut || steps > max_exact_points || tokens > max_distinct_tokens + parse.max_step_tokens) {
      rollout.refuse("a problem and its solutions have more than " + std::to_string(max_exact_points) +
                     " steps or " + std::to_string(max_distinct_tokens) + " tokens in all");
    }
    return parsed;
  };
  const GoldTexts texts = formula_of(parse.settings).gold_texts(rollout);
  PreparedGold gold{within_limits(texts.problem), {}};
  for (const std::string& text : texts.solutions) {
    if (ParsedText solution = within_limits(text); !solution.steps.empty()) {
      gold.solutions.push_back(std::move(solution));
    }
  }
  return gold;
}

}  // namespace libreward
