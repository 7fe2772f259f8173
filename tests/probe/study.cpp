#include "study/study.h"

#include <algorithm>
#include <cstdint>

#include "base/hash.h"
#include "graph/features.h"

namespace {

using namespace libreward;

std::vector<StudyRow> observations;

}  // namespace

extern "C" {

// Writes each step's node and the six features.
void probe_graph(const float* cosines, std::size_t points, const std::uint32_t* steps, std::size_t step_count,
                 std::uint32_t* path, double* features) {
  const Walk walk = cluster_steps({cosines, points * points}, points, {steps, step_count});
  std::ranges::copy(walk.path, path);
  std::ranges::copy(graph_features(walk), features);
}

void probe_observe(const char* model, const char* problem, double score, const float* distances,
                   std::size_t steps, const double* graph) {
  observations.push_back({model, problem, steps, score, rips_persistence({distances, steps * steps}, steps)});
  std::copy_n(graph, graph_feature_names.size(), observations.back().graph.begin());
}

// Under which the disk cache keeps a step's vector.
std::int64_t probe_cache_key(const std::int32_t* tokens, std::size_t count) {
  return static_cast<std::int64_t>(hash_of(std::span(tokens, count)).low);
}

// Of what was observed since the last call.
const char* probe_study() {
  static std::string json;
  json = study_json(observations, {});
  observations.clear();
  return json.c_str();
}
}
