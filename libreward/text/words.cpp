#include "text/words.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "text/utf8.h"

namespace libreward {
namespace {

enum class Role : std::uint8_t { dropped, space, letter, isolated };

// No canonical decomposition is longer.
constexpr std::size_t max_decomposition = 4;

// What the normaliser makes of one character of the source.
struct Folded {
  Role role = Role::dropped;
  std::size_t source_bytes = 0;
  std::size_t characters = 0;
  std::size_t size = 0;
  std::array<char, 4 * max_decomposition> text{};
};

struct FoldedAscii {
  Role role = Role::dropped;
  char lower = 0;
};

// Bytes past ASCII count as dropped here, which sends them to the general path.
constexpr auto folded_ascii = [] {
  std::array<FoldedAscii, 256> table{};
  for (const unsigned char c : {' ', '\t', '\n', '\r'}) table[c].role = Role::space;
  for (unsigned char c = '!'; c <= '~'; ++c) {
    const char lower = static_cast<char>(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
    const bool letter = (lower >= 'a' && lower <= 'z') || (c >= '0' && c <= '9');
    table[c] = {letter ? Role::letter : Role::isolated, lower};
  }
  return table;
}();

FoldedAscii fold_ascii(char byte) { return folded_ascii[static_cast<unsigned char>(byte)]; }

// Hugging Face's ranges, whose Extension E begins 256 code points later than Unicode's.
bool is_chinese(utf8proc_int32_t c) {
  static constexpr std::array<std::pair<int, int>, 7> ranges{{{0x3400, 0x4DBF},
                                                              {0x4E00, 0x9FFF},
                                                              {0xF900, 0xFAFF},
                                                              {0x20000, 0x2A6DF},
                                                              {0x2A700, 0x2B81F},
                                                              {0x2B920, 0x2CEAF},
                                                              {0x2F800, 0x2FA1F}}};
  return std::ranges::any_of(ranges, [c](auto range) { return c >= range.first && c <= range.second; });
}

Role role_of(utf8proc_int32_t c) {
  if (c < 0x80) return folded_ascii[c].role;
  if (std::cmp_equal(c, std::uint32_t{replacement_character})) return Role::dropped;
  switch (utf8proc_category(c)) {
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_CF:
    case UTF8PROC_CATEGORY_CO:
    case UTF8PROC_CATEGORY_MN:
      return Role::dropped;
    case UTF8PROC_CATEGORY_ZS:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
      return Role::space;
    case UTF8PROC_CATEGORY_PC:
    case UTF8PROC_CATEGORY_PD:
    case UTF8PROC_CATEGORY_PS:
    case UTF8PROC_CATEGORY_PE:
    case UTF8PROC_CATEGORY_PI:
    case UTF8PROC_CATEGORY_PF:
    case UTF8PROC_CATEGORY_PO:
      return Role::isolated;
    default:
      return is_chinese(c) ? Role::isolated : Role::letter;
  }
}

// The parts of a decomposition that are kept all have one role.
Folded fold_first(std::string_view text) {
  const CodePoint source = first_code_point(text);
  std::array<utf8proc_int32_t, max_decomposition> parts{};
  const auto count = utf8proc_decompose_char(static_cast<utf8proc_int32_t>(source.value), parts.data(),
                                             parts.size(), UTF8PROC_DECOMPOSE, nullptr);
  Folded folded{.source_bytes = source.bytes};
  for (const auto part : std::span(parts).first(std::clamp<utf8proc_ssize_t>(count, 0, parts.size()))) {
    const Role role = role_of(part);
    if (role == Role::dropped) continue;
    folded.role = role;
    ++folded.characters;
    folded.size += utf8proc_encode_char(utf8proc_tolower(part),
                                        reinterpret_cast<utf8proc_uint8_t*>(&folded.text[folded.size]));
  }
  return folded;
}

}  // namespace

bool WordReader::next() {
  follows_space_ = false;
  while (position_ < source_.size()) {
    start_ = position_;
    auto [role, lower] = fold_ascii(source_[position_]);
    std::size_t source_bytes = 1;
    word_[0] = lower;
    size_ = 1;
    if (role == Role::dropped) {
      const Folded folded = fold_first(source_.substr(position_));
      std::ranges::copy(folded.text, word_.begin());
      size_ = folded.size;
      role = folded.role;
      source_bytes = folded.source_bytes;
    }
    if (role == Role::letter) {
      read_letters();
      return true;
    }
    position_ += source_bytes;
    if (role == Role::isolated) return true;
    follows_space_ |= role == Role::space;
  }
  return false;
}

void WordReader::read_letters() {
  // Locals, because a store to `word_` could alias any member.
  const std::string_view source = source_;
  std::size_t position = position_;
  std::size_t size = 0;
  std::size_t characters = 0;
  while (position < source.size()) {
    const auto [role, lower] = fold_ascii(source[position]);
    if (role == Role::letter) {
      if (++characters <= max_word_characters) word_[size++] = lower;
      ++position;
      continue;
    }
    if (role != Role::dropped) break;
    const Folded folded = fold_first(source.substr(position));
    if (folded.role != Role::letter && folded.role != Role::dropped) break;
    characters += folded.characters;
    if (characters <= max_word_characters) {
      std::copy_n(folded.text.begin(), folded.size, word_.begin() + size);
      size += folded.size;
    }
    position += folded.source_bytes;
  }
  position_ = position;
  size_ = characters <= max_word_characters ? size : 0;
}

std::size_t WordReader::source_offset(std::size_t word_offset) const {
  std::size_t position = start_;
  while (word_offset > 0) {
    const Folded folded = fold_first(source_.substr(position));
    if (folded.size > word_offset) break;
    word_offset -= folded.size;
    position += folded.source_bytes;
  }
  return position;
}

}  // namespace libreward
