#include "reward/relevance.h"

#include <cmath>
#include <unordered_map>

namespace libreward {
namespace {

// The rarity of new claims that makes a step new, whatever it looks like: about one equation.
constexpr double ample_new_rarity = 6;

// Tells how far a step's mathematics is about what is known to be on topic. A bare formula can be unlike any
// sentence, and yet go on from the one before it.
class Thread {
 public:
  Thread(const TextClaims& trace, const TextClaims& problem, std::span<const Reference> references)
      : rest_(trace.mentions), problem_(problem), references_(references) {}

  // Takes the steps in order. Gives the larger of `by_cosine` and the known share of the step's claims.
  double on_topic(std::uint32_t step, double by_cosine) {
    constexpr double prior_rarity = 1;
    constexpr double common_rarity = 2;  // Numbers up to 6 occur in any trace.
    const auto past =
        std::ranges::find_if(rest_, [&](const Mention& mention) { return mention.step > step; });
    const std::span<const Mention> own(rest_.begin(), past);
    rest_ = rest_.subspan(own.size());
    double known = 0;
    double all = 0;
    double surest = 0;
    for (const Mention& mention : own) {
      const bool is_given =
          problem_.states(mention.fingerprint) || any_states(references_, mention.fingerprint);
      const double weight = std::max(mention.rarity - common_rarity, 0.0);
      const double on_topic = is_given ? 1 : earlier_[mention.fingerprint];
      known += weight * on_topic;
      surest = std::max(surest, weight > 0 ? on_topic : 0);
      all += weight;
    }
    // One in three is enough, since a step also brings in what is new.
    const double value = std::max(by_cosine, std::min(known / (prior_rarity + all / 3), surest));
    for (const Mention& mention : own)
      earlier_[mention.fingerprint] = std::max(earlier_[mention.fingerprint], value);
    return value;
  }

 private:
  std::span<const Mention> rest_;
  const TextClaims& problem_;
  std::span<const Reference> references_;
  std::unordered_map<std::uint64_t, double> earlier_;
};

}  // namespace

float nearest_topic(const Geometry& geometry, std::size_t point) {
  float nearest = geometry.to_problem.best(point);
  for (const Reference& reference : geometry.references)
    nearest = std::max(nearest, reference.from_trace.best(point));
  return nearest;
}

std::vector<Relevance> relevance_of_steps(const ParsedText& trace, const ParsedText& problem,
                                          const Geometry& geometry, const Derivation& derivation,
                                          const RewardSettings& settings) {
  std::vector<Relevance> relevance(trace.steps.size());
  Thread thread(trace.claims, problem.claims, geometry.references);
  const bool has_topic = geometry.to_problem.columns > 0 || !geometry.references.empty();
  for (std::size_t point = 0; point < trace.points.size(); ++point) {
    float nearest_known = geometry.to_problem.best(point);
    for (const float cosine : geometry.among_trace[point].first(point)) {
      nearest_known = std::max(nearest_known, cosine);
    }
    const std::uint32_t step = trace.points[point].first_step;
    const double on_topic =
        has_topic ? thread.on_topic(step, settings.thresholds.on_topic(nearest_topic(geometry, point))) : 1;
    const StepClaims& claims = derivation.steps[step];
    // Two formulas can look alike to the encoder and still say different things.
    const double novelty =
        std::max(1 - settings.thresholds.repeat(nearest_known),
                 Ramp{0, ample_new_rarity}(claims.matched + claims.verified + claims.unchecked));
    const double guesses = claims.unchecked / settings.trust.many_guesses;
    relevance[step] = {on_topic, on_topic * novelty,
                       std::lerp(settings.trust.off_topic, 1.0, on_topic) / (1 + guesses * guesses)};
  }
  return relevance;
}

}  // namespace libreward
