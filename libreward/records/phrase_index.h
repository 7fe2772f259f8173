#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace libreward {

// Finds which of many texts stands inside another one, whatever the white space.
class PhraseIndex {
 public:
  // A blank phrase is never found.
  void add(std::string_view phrase, std::size_t value);

  // The values of the phrase that ends last in `text`, since a prompt's worked examples come before its
  // problem; of several, the longest. A phrase neither starts nor ends inside a word or a number.
  std::vector<std::size_t> find_last(std::string_view text) const;

 private:
  std::map<std::string, std::vector<std::size_t>, std::less<>> values_;
};

}  // namespace libreward
