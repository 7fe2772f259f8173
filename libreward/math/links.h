#pragma once

#include <cstdint>
#include <optional>

#include "math/side.h"

// What two neighbouring sides of a chain say together.
namespace libreward::math {

// Whether the relation holds, in a chain that may have a modulus. Nothing if that cannot be told, or if some
// sound reading could explain a mismatch.
std::optional<bool> verify(const Side& left, Sense relation, const Side& right,
                           const std::optional<Value>& modulus, Arithmetic& arithmetic);

// Of left minus right, up to scale. Nothing for an identity.
std::optional<std::uint64_t> equation_fingerprint(const Side& left, Sense relation, const Side& right,
                                                  Arithmetic& arithmetic);

}  // namespace libreward::math
