#include "reward/parsed_text.h"

#include <unordered_map>

#include "reward/formula.h"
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
  std::size_t total =
      sizeof(ParsedText) + source.size() + claims.bytes() + steps.capacity() * (sizeof(Step) + sizeof(Point));
  for (const Step& step : steps) total += step.text.capacity() + step.tokens.capacity() * sizeof(TokenId);
  return total;
}

ParsedText TextParser::operator()(std::string_view text) const {
  Steps steps =
      read_steps(text, tokenizer, settings.long_steps, max_step_tokens, formula_of(settings).full_stops);
  ParsedText parsed;
  parsed.source = text;
  parsed.steps = std::move(steps.steps);
  parsed.long_steps = steps.long_steps;
  number_points(parsed);
  std::vector<bool> counts(parsed.steps.size());
  for (const Point& point : parsed.points) counts[point.first_step] = true;
  parsed.claims = read_claims(text, parsed.steps, counts);
  parsed.conclusion = conclusion_of(text, parsed.steps);
  if (parsed.conclusion && parsed.point_of[parsed.conclusion->step] == ParsedText::unread)
    parsed.conclusion.reset();
  return parsed;
}

}  // namespace libreward
