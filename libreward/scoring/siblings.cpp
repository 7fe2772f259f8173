#include "scoring/siblings.h"

#include <algorithm>
#include <map>

#include "reward/formula.h"
#include "reward/verdict.h"

namespace libreward {
namespace {

// A reference has the limits of gold. Past them it is passed over, since a model wrote it.
bool can_serve(const ParsedText& text) {
  return !text.steps.empty() && !text.cut && text.steps.size() <= max_exact_points;
}

}  // namespace

Siblings::Siblings(std::span<const Rollout> group, const TextParser& parse) {
  if (!formula_of(parse.settings).reads_siblings) return;
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::vector<const Rollout*>> right_by_hash;
  for (const Rollout& member : group) {
    if (is_right(member) != true) continue;
    const Hash key = hash_of(std::span(member.trace));
    right_by_hash[{key.low, key.high}].push_back(&member);
  }
  for (const auto& [key, members] : right_by_hash) {
    // One to spare, for the members that are themselves among them.
    if (candidates_.size() > max_sibling_references) break;
    auto text = std::make_shared<const ParsedText>(parse(members.front()->trace));
    if (can_serve(*text))
      candidates_.push_back(
          {{key.first, key.second}, members.size() == 1 ? members.front() : nullptr, std::move(text)});
  }
}

std::vector<std::shared_ptr<const ParsedText>> Siblings::references_for(const Rollout& member) const {
  std::vector<std::shared_ptr<const ParsedText>> references;
  for (const Candidate& candidate : candidates_) {
    if (references.size() < max_sibling_references && candidate.only_writer != &member)
      references.push_back(candidate.text);
  }
  return references;
}

std::shared_ptr<const ParsedText> Siblings::parsed(std::string_view trace) const {
  if (candidates_.empty()) return nullptr;
  const auto found = std::ranges::find(candidates_, hash_of(std::span(trace)), &Candidate::key);
  return found != candidates_.end() ? found->text : nullptr;
}

}  // namespace libreward
