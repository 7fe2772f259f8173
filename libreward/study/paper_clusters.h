#pragma once

#include <vector>

#include "stats/clustering.h"

namespace libreward {

// The paper's Table 5, C1 to C18, as indices into `all_feature_names`.
std::vector<Cluster> paper_clusters();

}  // namespace libreward
