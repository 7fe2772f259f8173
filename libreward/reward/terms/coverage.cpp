// Relative H0: the mean bar of a reference's steps when the problem and the trace are collapsed to one point.
// It is short if every part of the reference lies near the trace, or near a part that does.

#include "reward/term_tools.h"
#include "topology/relative.h"

namespace libreward::terms {

Measure coverage(const TermInput& input, const NamedNumbers& parameters) {
  return against_references(input, [&](const Reference& reference) {
    std::vector<float> to_trace(reference.vectors.size());
    for (std::size_t j = 0; j < to_trace.size(); ++j) to_trace[j] = 1 - reference.to_problem.best(j);
    for (std::size_t point = 0; point < input.trace.points.size(); ++point) {
      const std::span<const float> cosines = reference.from_trace[point];
      for (std::size_t j = 0; j < to_trace.size(); ++j) to_trace[j] = std::min(to_trace[j], 1 - cosines[j]);
    }
    std::vector<float> distances = self_similarities(reference.vectors, input.geometry.width);
    for (float& value : distances) value = 1 - value;
    const double mean_bar = relative_h0_total(distances, to_trace) / static_cast<double>(to_trace.size());
    // In units of the encoder's own gap between unrelated and related steps.
    const Ramp& on_topic = input.settings.thresholds.on_topic;
    return LogValues{(parameters.at("typical") * (1 - on_topic.high) - mean_bar) /
                     (on_topic.high - on_topic.low)};
  });
}

}  // namespace libreward::terms
