// An answer must rest on work: useful text, and equations or sums that can be read. Without this, saying
// nothing would be the safe way past `checks` and `support`.

#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "reward/term_tools.h"
#include "text/squeezed.h"

namespace libreward::terms {
namespace {

// A true one counts double, so that spoiling it costs even where no check can then be made.
double links_shown(const TermInput& input, double off_topic) {
  const auto weight = [&](std::uint32_t step) {
    return input.derivation.steps[step].idle ? 0 : std::lerp(off_topic, 1.0, input.relevance[step].on_topic);
  };
  double links = 0;
  for (const StepCheck& check : input.trace.claims.checks) {
    // Anyone can add 1 and 1.
    const bool is_grounded = input.derivation.steps[check.step].grounded || input.problem.steps.empty();
    links += weight(check.step) * (check.holds ? 2 : 1) * (is_grounded ? 1 : off_topic);
  }
  std::unordered_set<std::string> given;
  for (const Mention& mention : input.problem.claims.mentions) {
    if (mention.is_equation) given.insert(Squeezed(mention.span.of(input.problem.source)).text);
  }
  for (const Mention& mention : input.trace.claims.mentions) {
    if (!mention.is_new_equation || given.contains(Squeezed(mention.span.of(input.trace.source)).text))
      continue;
    const bool is_valid = mention.verified || input.problem.claims.states(mention.fingerprint);
    links += weight(mention.step) * (is_valid ? 2 : 1);
  }
  return links;
}

// How far the trace takes up the problem's own numbers and formulas. A few of them are enough.
double givens_used(const TermInput& input, double ample, double prior) {
  // Reading the problem out is not taking it up.
  std::unordered_map<std::uint64_t, double> usefulness;
  for (const Mention& mention : input.trace.claims.mentions) {
    if (!input.problem.claims.states(mention.fingerprint)) continue;
    const Relevance& step = input.relevance[mention.step];
    const double novelty = step.on_topic > 0 ? step.useful / step.on_topic : 1;
    usefulness[mention.fingerprint] =
        std::max(usefulness[mention.fingerprint], mention.in_check ? 1 : novelty);
  }
  double given = 0;
  double used = 0;
  for (const DerivedClaim& claim : derived_claims(input.problem.claims, {})) {
    const double weight = std::max(claim.rarity - 1, 0.0);
    given += weight;
    used += usefulness[claim.fingerprint] * weight;
  }
  return std::min((used + prior) / (std::min(given / 3, ample) + prior), 1.0);
}

// It takes one sum fewer than there are numbers to work with them all. Further false sums attempt nothing,
// and `checks` has levelled off by then.
double surplus_false_sums(const Derivation& derivation) {
  double givens = 0;
  for (const StepClaims& step : derivation.steps) givens += step.givens;
  const auto standing = std::ranges::count(derivation.failed_checks, false, &FailedCheck::corrected);
  return std::max(static_cast<double>(standing) - std::max(givens - 1, 1.0), 0.0);
}

// Work that is left undone costs about as much as work that is false. Otherwise a policy that cannot get its
// sums right would do best to skip them, or to leave their results out.
double completeness(const TermInput& input, const NamedNumbers& parameters) {
  // What the references or algebra bear out shows that the numbers left over were not needed.
  double done = parameters.at("prior_done");
  for (const StepClaims& step : input.derivation.steps) done += step.givens + step.matched;
  for (const DerivedClaim& claim : input.derivation.claims)
    done -= claim.refuted ? 0 : claim.rarity * input.derivation.unearned.share_of(claim.fingerprint);
  for (const Mention& mention : input.trace.claims.mentions)
    done += mention.is_new_equation ? input.relevance[mention.step].useful : 0;
  const double undone =
      static_cast<double>(input.derivation.unworked_givens.size() + input.derivation.open_sums.size()) +
      surplus_false_sums(input.derivation);
  // A problem may come with a table or a figure, of which few numbers matter.
  const double felt = undone / std::hypot(1, undone / parameters.at("most_undone"));
  return std::pow(done / (done + felt), parameters.at("undone_cost"));
}

// Stating the answer is no reasoning.
double tokens_shown(const TermInput& input, std::size_t answer_step) {
  const ParsedText& trace = input.trace;
  double tokens = 0;
  for (std::size_t i = 0; i < trace.steps.size(); ++i) {
    if (trace.point_of[i] == trace.point_of[answer_step] || input.derivation.steps[i].idle) continue;
    tokens += std::max(input.relevance[i].useful, trace.is_first(i) ? 0.1 * input.relevance[i].on_topic : 0) *
              tokens_of(trace.steps[i]);
  }
  // The answer's step may hold all the work, as in `84 - 9 = \boxed{75}`.
  const auto in_answer_step = [&](const Mention& mention) {
    return mention.step == answer_step && mention.span.end <= trace.conclusion->span.start;
  };
  tokens += static_cast<double>(std::ranges::count_if(trace.claims.mentions, in_answer_step));
  return tokens;
}

}  // namespace

Measure substance(const TermInput& input, const NamedNumbers& parameters) {
  const double links = links_shown(input, parameters.at("off_topic")) + parameters.at("prior_links");
  // Many numbers call for many links, or a policy could keep its sums where no check can read them.
  const double ample =
      parameters.at("ample_links") +
      parameters.at("links_per_claim") * static_cast<double>(input.trace.claims.mentions.size());
  const double of_sums = links / std::hypot(links, ample) *
                         givens_used(input, parameters.at("ample_givens"), parameters.at("prior_givens"));
  const double complete = completeness(input, parameters);
  if (!input.trace.conclusion) {
    // A trace that was cut off early may not have come to its sums yet. Its undone work still counts, or
    // giving up would beat a poor answer.
    const double early = parameters.at("early_tokens");
    return {complete *
            std::pow(of_sums, Ramp{early, 3 * early}(static_cast<double>(input.trace.distinct_tokens)))};
  }
  const double tokens = tokens_shown(input, input.trace.conclusion->step) + parameters.at("prior_tokens");
  return {complete * of_sums * std::min(tokens / parameters.at("ample_tokens"), 1.0)};
}

}  // namespace libreward::terms
