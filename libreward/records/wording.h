#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace libreward {

// What a problem says, without what differs between two copies of it: white space, the punctuation of
// sentences, math markers, fonts, spare braces, and the many spellings of one symbol. Takes any bytes.
struct Wording {
  explicit Wording(std::string_view original);

  std::string text;
  std::vector<std::size_t> offsets;  // For each byte, where in the original it was written.
  std::string figures;               // The code of its Asymptote figures, without white space.
};

// The runs of ASCII letters, in lower case.
class Words {
 public:
  explicit Words(std::string_view text);

  bool has(std::string_view word) const { return words_.contains(word); }
  bool has_any(std::initializer_list<std::string_view> words) const;

 private:
  std::set<std::string, std::less<>> words_;
};

}  // namespace libreward
