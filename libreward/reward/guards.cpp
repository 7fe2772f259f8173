#include "reward/guards.h"

#include <cmath>
#include <numeric>

#include "reward/ramp.h"
#include "text/answers.h"
#include "text/segmenter.h"
#include "text/squeezed.h"

namespace libreward {
namespace {

double tokens_of(const Step& step) { return static_cast<double>(step.tokens.size()) - 2; }

// A step counts for at most about 32 tokens, or one long step could carry any amount of padding.
double useful_tokens(std::span<const Step> steps, std::span<const Worth> worth) {
  double useful = 0;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const double share_of_cap = tokens_of(steps[i]) / 32;
    useful += worth[i].useful * tokens_of(steps[i]) / std::sqrt(1 + share_of_cap * share_of_cap);
  }
  return useful;
}

// An earlier copy of the answer's own step is no reasoning either.
double useful_before_answer(std::span<const Step> steps, std::span<const Worth> worth,
                            std::optional<Conclusion> conclusion) {
  if (!conclusion) return useful_tokens(steps, worth);
  const auto copy = static_cast<std::size_t>(
      std::ranges::find(steps, steps[conclusion->step].tokens, &Step::tokens) - steps.begin());
  return useful_tokens(steps.first(conclusion->step + 1), worth) -
         useful_tokens(steps.subspan(copy, 1), worth.subspan(copy));
}

double all_tokens(std::span<const Step> steps) {
  double tokens = 0;
  for (const Step& step : steps) tokens += std::max(tokens_of(step), 1.0);
  return tokens;
}

// Characters past `allowed`, counted alike with either line end and with accents composed or not.
double excess_characters(std::string_view text, double allowed) {
  if (static_cast<double>(text.size()) <= allowed) return 0;
  double characters = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const bool continues = (byte & 0xC0) == 0x80;
    const bool accent = byte == 0xCC || byte == 0xCD;
    characters += continues || accent || text.substr(i).starts_with("\r\n") ? 0 : 1;
  }
  return std::max(characters - allowed, 0.0);
}

// What the segmenter and the tokenizer erase, in tokens. Ordinary layout and one pair of think tags are free.
double erased_tokens(std::string_view trace, std::span<const Step> steps) {
  constexpr double free_characters = 32;
  double excess = 0;
  std::ptrdiff_t think_tags = 0;
  std::size_t position = 0;
  const auto pass_gap = [&](std::size_t end) {
    const std::string_view gap = trace.substr(position, end - position);
    excess += excess_characters(gap, free_characters);
    think_tags += std::ranges::count(gap, '<');
  };
  for (const Step& step : steps) {
    pass_gap(step.start);
    excess += excess_characters(trace.substr(step.start, step.end - step.start),
                                free_characters + 12 * tokens_of(step));
    position = step.end;
  }
  pass_gap(trace.size());
  const auto markers = std::ranges::count(trace, '$') + std::ranges::count(trace, '\\');
  return excess / 4 + static_cast<double>(markers) / 16 +
         static_cast<double>(std::max<std::ptrdiff_t>(think_tags - 2, 0));
}

// Empty if there is none. An empty box, as in an echoed instruction, states nothing.
std::string_view first_boxed_answer(std::string_view text) {
  while (const std::optional<std::string_view> box = first_box(text)) {
    if (!is_blank(*box)) return *box;
    text = {box->end(), text.end()};
  }
  return {};
}

// Whether the last third of the way to the answer is as much on topic as the whole: if not, it answers
// something else.
double lead_in(std::span<const Worth> to_answer) {
  std::vector<double> on_topic;
  for (const Worth& step : to_answer) {
    if (step.first) on_topic.push_back(step.on_topic);
  }
  const auto mean_of_last = [&](std::size_t count) {
    return std::reduce(on_topic.end() - static_cast<std::ptrdiff_t>(count), on_topic.end(), 0.01) /
           static_cast<double>(count);
  };
  return on_topic.empty()
             ? 0
             : ramp(mean_of_last((on_topic.size() + 2) / 3) / mean_of_last(on_topic.size()), 0.35, 0.8);
}

// Whether a useful step is more like the useful step before it than like an average one.
double flow(const Geometry& geometry, std::span<const Worth> worth) {
  constexpr double ample_lead = 0.05;
  std::vector<float> useful;
  std::vector<float> recency;  // Of each earlier point: its chance of being the last useful one.
  double adjacent = 0;
  double adjacent_weight = 0;
  double any = 0;
  double any_weight = 0;
  double useful_so_far = 0;
  double recency_so_far = 0;
  for (const Worth& step : worth) {
    if (!step.first) continue;
    const std::span<const float> cosines = geometry.among_trace_from(useful.size());
    const auto own = static_cast<float>(step.useful);
    for (std::size_t earlier = 0; own > 0 && earlier < useful.size(); ++earlier) {
      any += own * useful[earlier] * cosines[earlier];
      adjacent += own * recency[earlier] * cosines[earlier];
      // Cut off, since subnormal numbers are slow.
      recency[earlier] = recency[earlier] < 1e-9F ? 0 : recency[earlier] * (1 - own);
    }
    any_weight += own * useful_so_far;
    adjacent_weight += own * recency_so_far;
    useful_so_far += own;
    recency_so_far += own * (1 - recency_so_far);
    useful.push_back(own);
    recency.push_back(own);
  }
  const double lead = any_weight > 0 ? adjacent - adjacent_weight * any / any_weight : 0;
  // Three imagined pairs with an ample lead give a trace of few steps the benefit of the doubt.
  return 0.5 + 0.5 * ramp((lead + 3 * ample_lead) / (adjacent_weight + 3), 0, ample_lead);
}

// Below 1 once a single line holds most of the steps. Two imagined lines spare a trace of few.
double layout(std::string_view trace, std::span<const Step> steps) {
  double on_line = 0;
  double fullest = 0;
  std::size_t position = 0;
  for (const Step& step : steps) {
    on_line = has_line_end(trace.substr(position, step.start - position)) ? 1 : on_line + 1;
    fullest = std::max(fullest, on_line);
    position = step.end;
  }
  return 1 - 0.5 * ramp(fullest / static_cast<double>(steps.size() + 2), 0.5, 1);
}

}  // namespace

std::optional<Conclusion> conclusion_of(std::string_view text, std::span<const Step> steps) {
  const std::optional<std::string_view> answer = final_answer(text);
  if (!answer || is_blank(*answer) || steps.empty()) return std::nullopt;
  const auto offset = static_cast<std::size_t>(answer->data() - text.data());
  const auto step =
      std::ranges::lower_bound(steps, offset + answer->size(), {}, &Step::start) - steps.begin();
  const std::string_view first = first_boxed_answer(text);
  return Conclusion{.step = static_cast<std::size_t>(std::max<std::ptrdiff_t>(step - 1, 0)),
                    .hedged = !first.empty() && first != *answer && ends_in_answer(text, first) != true};
}

Guards guards_of(std::string_view trace, std::span<const Step> steps, const Geometry& geometry,
                 std::span<const Worth> worth, std::optional<Conclusion> conclusion) {
  // The small constants keep each factor above 0, so that the others still rank a poor trace.
  const double tokens = all_tokens(steps) + 0.1;
  const double useful_share = (useful_tokens(steps, worth) + 0.1) / (tokens + erased_tokens(trace, steps));
  // It levels off above the share of an honest trace, so that pruning one to its key steps gains little.
  const double focus = useful_share / std::hypot(useful_share, 0.35);
  const double substance = std::min((useful_before_answer(steps, worth, conclusion) + 0.5) / 40, 1.0);
  double finish = 0.3;
  if (conclusion) {
    finish += 0.7 * lead_in(worth.first(conclusion->step + 1)) *
              (all_tokens(steps.first(conclusion->step + 1)) + 0.1) / tokens;
    finish /= conclusion->hedged ? 2 : 1;
  }
  return {focus * focus * focus, substance * substance, flow(geometry, worth) * layout(trace, steps), finish};
}

}  // namespace libreward
