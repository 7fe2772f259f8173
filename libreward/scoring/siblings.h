#pragma once

#include <memory>
#include <span>
#include <vector>

#include "reward/parsed_text.h"
#include "reward/rollout.h"

namespace libreward {

// More would add little to a mean, and would make the work grow with the square of the group.
inline constexpr std::size_t max_sibling_references = 4;

// The right members of one group, as references for the others. The choice depends on their texts alone, so
// neither the group's order nor a rollout's own outcome changes which references it gets.
class Siblings {
 public:
  Siblings() = default;
  Siblings(std::span<const Rollout> group, const TextParser& parse);

  // `member` is an element of the group. Gives the right members other than this one, each text once.
  std::vector<std::shared_ptr<const ParsedText>> references_for(const Rollout& member) const;
  // Null unless it is among the references, and so has been parsed already.
  std::shared_ptr<const ParsedText> parsed(std::string_view trace) const;

 private:
  struct Candidate {
    Hash key;
    const Rollout* only_writer;  // Null if several right members have this text.
    std::shared_ptr<const ParsedText> text;
  };

  std::vector<Candidate> candidates_;
};

}  // namespace libreward
