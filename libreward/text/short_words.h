#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <vector>

namespace libreward {

// Finds a common word that is one token with a single load. Of words that share a slot, it holds the first.
class ShortWords {
 public:
  static constexpr bool fits(std::string_view word) {
    return !word.empty() && word.size() <= sizeof(std::uint64_t);
  }

  void insert(std::string_view word, std::int32_t id) {
    if (!fits(word) || word.find('\0') != std::string_view::npos) return;
    std::uint64_t packed = 0;
    std::memcpy(&packed, word.data(), word.size());
    Slot& slot = slots_[slot_of(packed)];
    if (slot.packed == 0 || slot.packed == packed) slot = {packed, id};
  }

  // Takes the bytes of a word that fits as an integer.
  std::optional<std::int32_t> find(std::uint64_t packed) const {
    const Slot& slot = slots_[slot_of(packed)];
    return slot.packed == packed ? std::optional(slot.id) : std::nullopt;
  }

 private:
  static constexpr int slot_bits = 16;

  struct Slot {
    std::uint64_t packed = 0;
    std::int32_t id = 0;
  };

  static std::size_t slot_of(std::uint64_t packed) { return packed * 0x9E3779B97F4A7C15 >> (64 - slot_bits); }

  std::vector<Slot> slots_ = std::vector<Slot>(std::size_t{1} << slot_bits);
};

}  // namespace libreward
