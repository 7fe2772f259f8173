#include "records/phrase_index.h"

#include <algorithm>

namespace libreward {
namespace {

bool is_in_word(char c) { return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

bool splits_a_word(const Wording& wording, std::size_t at) {
  return at > 0 && at < wording.text.size() && wording.offsets[at] == wording.offsets[at - 1] + 1 &&
         is_in_word(wording.text[at - 1]) && is_in_word(wording.text[at]);
}

}  // namespace

void PhraseIndex::add(const Wording& phrase, std::size_t value) {
  if (!phrase.text.empty()) values_[phrase.text].push_back(value);
}

PhraseIndex::Found PhraseIndex::find_last(const Wording& wording) const {
  Found found;
  for (std::size_t start = 0; start < wording.text.size(); ++start) {
    if (splits_a_word(wording, start)) continue;
    // Any phrase that starts `rest` also starts the last phrase that sorts no later than `rest`.
    for (auto rest = std::string_view(wording.text).substr(start); start + rest.size() > found.passage.end;) {
      const auto after = values_.upper_bound(rest);
      if (after == values_.begin()) break;
      const auto& [phrase, values] = *std::prev(after);
      const std::size_t shared = std::ranges::mismatch(phrase, rest).in1 - phrase.begin();
      if (shared < phrase.size()) {
        rest = rest.substr(0, shared);
      } else if (splits_a_word(wording, start + shared) || start + shared <= found.passage.end) {
        rest = rest.substr(0, shared - 1);
      } else {
        found = {values, {start, start + shared}};
      }
    }
  }
  return found;
}

}  // namespace libreward
