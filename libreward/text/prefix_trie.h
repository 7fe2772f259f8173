#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace libreward {

// Finds the longest key that begins a text. The edges lie in one open-addressed table and a node is the slot
// of the edge into it, so the processor can compute the next slot before the last one has been loaded.
class PrefixTrie {
 public:
  static constexpr std::size_t max_key_bytes = std::size_t{1} << 22;

  struct Match {
    std::int32_t value;
    std::uint32_t bytes;  // 0 if no key matches.
  };

  // `key_bytes` bounds the total length of the keys to come, and is at most `max_key_bytes`.
  explicit PrefixTrie(std::size_t key_bytes = 0);

  // `value` is not negative. Keys inserted earlier are quicker to find.
  void insert(std::string_view key, std::int32_t value);

  Match longest_prefix(std::string_view text) const {
    Match match{};
    std::uint32_t node = root;
    for (std::uint32_t bytes = 1; bytes <= text.size(); ++bytes) {
      node = slot_of(edge_from(node, text[bytes - 1]));
      if (slots_[node].edge == vacant) break;
      if (slots_[node].value >= 0) match = {slots_[node].value, bytes};
    }
    return match;
  }

 private:
  static constexpr std::uint32_t root = 2 * max_key_bytes;  // Past every slot.
  static constexpr std::uint32_t vacant = UINT32_MAX;

  struct Slot {
    std::uint32_t edge = vacant;
    std::int32_t value = -1;
  };

  static std::uint32_t edge_from(std::uint32_t node, char byte) {
    return node << 8 | static_cast<unsigned char>(byte);
  }

  // The slot that holds the edge, or the vacant one where it belongs.
  std::uint32_t slot_of(std::uint32_t edge) const {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    std::uint32_t slot = (edge * golden_ratio >> 40) & mask_;
    while (slots_[slot].edge != edge && slots_[slot].edge != vacant) slot = (slot + 1) & mask_;
    return slot;
  }

  std::vector<Slot> slots_;
  std::uint32_t mask_;
};

}  // namespace libreward
