#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "topology/persistence.h"

namespace libreward {

inline constexpr std::array<std::string_view, 5> feature_names = {
    "h0_betti_spread", "h0_betti_width", "h1_betti_width", "h1_max_birth", "h1_max_death"};

// In the order of `feature_names`. A feature is undefined where its diagram has no finite bar.
using Features = std::array<std::optional<double>, feature_names.size()>;

Features shape_features(const Diagrams& diagrams);

}  // namespace libreward
