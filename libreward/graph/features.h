#pragma once

#include <array>
#include <string_view>

#include "graph/walk.h"

namespace libreward {

// The paper's Table 3.
inline constexpr std::array<std::string_view, 6> graph_feature_names = {
    "has_loop", "loop_count", "diameter", "avg_path_length", "avg_clustering", "small_world_index"};

// In the order of `graph_feature_names`.
using GraphFeatures = std::array<double, graph_feature_names.size()>;

// The paper's Algorithm 4, which gives 0 for whatever is undefined.
GraphFeatures graph_features(const Walk& walk);

}  // namespace libreward
