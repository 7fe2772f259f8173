#include "records/phrase_index.h"

#include <algorithm>

#include "text/squeezed.h"

namespace libreward {
namespace {

bool is_in_word(char c) { return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

bool splits_a_word(const Squeezed& squeezed, std::size_t at) {
  return at > 0 && at < squeezed.text.size() && squeezed.offsets[at] == squeezed.offsets[at - 1] + 1 &&
         is_in_word(squeezed.text[at - 1]) && is_in_word(squeezed.text[at]);
}

}  // namespace

void PhraseIndex::add(std::string_view phrase, std::size_t value) {
  if (Squeezed squeezed(phrase); !squeezed.text.empty()) values_[std::move(squeezed.text)].push_back(value);
}

std::vector<std::size_t> PhraseIndex::find_last(std::string_view text) const {
  const Squeezed squeezed(text);
  std::vector<std::size_t> found;
  std::size_t found_end = 0;
  for (std::size_t start = 0; start < squeezed.text.size(); ++start) {
    if (splits_a_word(squeezed, start)) continue;
    // Any phrase that starts `rest` also starts the last phrase that sorts no later than `rest`.
    for (auto rest = std::string_view(squeezed.text).substr(start); start + rest.size() > found_end;) {
      const auto after = values_.upper_bound(rest);
      if (after == values_.begin()) break;
      const auto& [phrase, values] = *std::prev(after);
      const std::size_t shared = std::ranges::mismatch(phrase, rest).in1 - phrase.begin();
      if (shared < phrase.size()) {
        rest = rest.substr(0, shared);
      } else if (splits_a_word(squeezed, start + shared) || start + shared <= found_end) {
        rest = rest.substr(0, shared - 1);
      } else {
        found = values;
        found_end = start + shared;
      }
    }
  }
  return found;
}

}  // namespace libreward
