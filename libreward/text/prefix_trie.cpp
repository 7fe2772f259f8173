#include "text/prefix_trie.h"

#include <bit>

namespace libreward {

// One slot always stays vacant, which ends every search.
PrefixTrie::PrefixTrie(std::size_t key_bytes)
    : slots_(std::bit_ceil(key_bytes + 1)), mask_(static_cast<std::uint32_t>(slots_.size() - 1)) {}

void PrefixTrie::insert(std::string_view key, std::int32_t value) {
  if (key.empty()) return;
  std::uint32_t node = root;
  for (const char byte : key) {
    const std::uint32_t edge = edge_from(node, byte);
    node = slot_of(edge);
    slots_[node].edge = edge;
  }
  slots_[node].value = value;
}

}  // namespace libreward
