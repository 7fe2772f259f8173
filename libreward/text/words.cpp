#include "text/words.h"

#include <utf8proc.h>

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "text/utf8.h"

namespace libreward {
namespace {

// The last two end a run of letters.
enum class Role : std::uint8_t { dropped, letter, space, isolated };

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

static_assert(std::endian::native == std::endian::little);
constexpr std::uint64_t each_byte = 0x0101010101010101;
constexpr std::uint64_t high_bits = 0x80 * each_byte;

// The high bit of each of eight bytes that lies in an ASCII range.
std::uint64_t in_range(std::uint64_t bytes, char first, char last) {
  const std::uint64_t low = bytes & ~high_bits;
  return (low + (0x80 - first) * each_byte) & ~(low + (0x7F - last) * each_byte) & ~bytes & high_bits;
}

}  // namespace

// Most words are a punctuation mark or up to eight ASCII letters, after at most one space. Reading these
// with no loop saves the mispredicted branches that would otherwise take most of the time.
bool WordReader::next_short_ascii() {
  std::uint64_t bytes = 0;
  if (position_ + sizeof bytes + 2 > source_.size()) return false;
  follows_space_ = source_[position_] == ' ';
  start_ = position_ + static_cast<std::size_t>(follows_space_);
  std::memcpy(&bytes, &source_[start_], sizeof bytes);
  const std::uint64_t lower = bytes | in_range(bytes, 'A', 'Z') >> 2;
  const std::uint64_t letters = in_range(lower, 'a', 'z') | in_range(bytes, '0', '9');
  const std::size_t run = std::countr_zero(letters ^ high_bits) / 8;
  const auto no_letters = static_cast<std::size_t>(run == 0);
  // Letters must end at a space or a mark. Without letters it must be a mark, the next role up.
  const auto role = static_cast<std::size_t>(fold_ascii(source_[start_ + run]).role);
  if (role < static_cast<std::size_t>(Role::space) + no_letters) return false;
  size_ = run + no_letters;
  position_ = start_ + size_;
  std::memcpy(word_.data(), &lower, sizeof lower);
  return true;
}

bool WordReader::next_of_any_kind() {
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
