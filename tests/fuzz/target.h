#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <string_view>

namespace libreward {

// Each target defines this. An exception that escapes is a finding too.
void check_properties(std::string_view input);

inline void require(bool holds, const char* property) {
  if (holds) return;
  std::cerr << "Broken: " << property << '\n';
  std::abort();
}

inline bool lies_within(std::string_view part, std::string_view whole) {
  constexpr std::less_equal<> up_to;
  return part.empty() ||
         (up_to(whole.data(), part.data()) && up_to(part.data() + part.size(), whole.data() + whole.size()));
}

}  // namespace libreward

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" [[gnu::used]] inline int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  libreward::check_properties({reinterpret_cast<const char*>(data), size});
  return 0;
}
