#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace libreward {

// What of a right trace serves as a solution: the write-up after its thinking if that stands alone, else all.
std::string_view reference_text(std::string_view trace);

// Up to `count` of the candidates that are short and unlike both each other and the `known` solutions. The
// scorer's limit on gold holds for them and `known` together.
std::vector<std::string> choose_references(std::vector<std::string> candidates,
                                           std::span<const std::string> known, std::size_t count);

inline constexpr int usual_reference_count = 3;

}  // namespace libreward
