#include "reward/parsed_text.h"

#include <unordered_map>

#include "topology/persistence.h"

namespace libreward {
namespace {

void number_points(ParsedText& text) {
  std::unordered_map<Hash, std::uint32_t, HashBucket> numbers;
  const auto point_of = [&](std::uint32_t step) {
    const std::span<const TokenId> tokens = text.steps[step].tokens;
    const Hash key = hash_of(tokens);
    if (const auto found = numbers.find(key); found != numbers.end()) return found->second;
    if (numbers.size() == max_exact_points || text.distinct_tokens >= max_distinct_tokens) {
      return ParsedText::unread;
    }
    text.distinct_tokens += tokens.size();
    text.points.push_back({key, step});
    return numbers.emplace(key, numbers.size()).first->second;
  };
  text.point_of.reserve(text.steps.size());
  for (std::uint32_t step = 0; step < text.steps.size(); ++step) {
    text.point_of.push_back(step < max_steps ? point_of(step) : ParsedText::unread);
    text.cut |= text.point_of.back() == ParsedText::unread;
  }
}

}  // namespace

std::size_t ParsedText::bytes() const {
  std::size_t total = sizeof(ParsedText) + steps.capacity() * (sizeof(Step) + sizeof(Point));
  for (const Step& step : steps) total += step.text.capacity() + step.tokens.capacity() * sizeof(TokenId);
  return total;
}

ParsedText TextParser::operator()(std::string_view text) const {
  Steps steps = read_steps(text, tokenizer, settings.long_steps, max_step_tokens);
  ParsedText parsed;
  parsed.steps = std::move(steps.steps);
  parsed.long_steps = steps.long_steps;
  number_points(parsed);
  return parsed;
}

}  // namespace libreward
