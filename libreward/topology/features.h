#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "topology/persistence.h"

namespace libreward {

// The reward's features.
inline constexpr std::array<std::string_view, 5> feature_names = {
    "h0_betti_spread", "h0_betti_width", "h1_betti_width", "h1_max_birth", "h1_max_death"};

// In the order of `feature_names`. A feature is undefined where its diagram has no finite bar.
using Features = std::array<std::optional<double>, feature_names.size()>;

Features shape_features(const Diagrams& diagrams);

// The paper's Table 2, which leaves out the four features of H0 that are constant or equal to another.
inline constexpr std::array<std::string_view, 28> all_feature_names = {
    "h0_count",          "h0_total_life",     "h0_max_life",       "h0_mean_life",      "h0_entropy",
    "h0_skewness",       "h0_betti_width",    "h0_betti_centroid", "h0_betti_spread",   "h0_landscape_mean",
    "h0_landscape_max",  "h0_landscape_area", "h1_count",          "h1_total_life",     "h1_max_life",
    "h1_mean_life",      "h1_entropy",        "h1_skewness",       "h1_max_birth",      "h1_max_death",
    "h1_betti_peak",     "h1_betti_location", "h1_betti_width",    "h1_betti_centroid", "h1_betti_spread",
    "h1_landscape_mean", "h1_landscape_max",  "h1_landscape_area"};

// In the order of `all_feature_names`. Undefined as above, except that a lone infinite bar has a count.
using AllFeatures = std::array<std::optional<double>, all_feature_names.size()>;

AllFeatures all_features(const Diagrams& diagrams);

}  // namespace libreward
