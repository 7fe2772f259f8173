#include "evaluation/edits.h"

#include <algorithm>
#include <random>

#include "evaluation/formula_edits.h"
#include "evaluation/trace_pieces.h"
#include "math/final_answer.h"

namespace libreward {
namespace {

constexpr std::string_view maths_talk =
    "It helps to name the unknowns before computing anything. A clever substitution can make the algebra "
    "shorter. We could work backwards from what is asked. Extreme cases often show which configurations are "
    "possible. Expanding and collecting like terms is routine. The order of the operations matters here. "
    "Think of the quantities geometrically. A table would organise the possibilities. Each condition "
    "narrows down the candidates. Putting the pieces together gives a formula.";

constexpr std::string_view checking_talk =
    "Wait, let me check. Hang on, is this really what was asked? I had better redo that computation. Hmm, "
    "I get the same thing again. Or did I drop a sign? No, I do not think so. Let me make sure that nothing "
    "was skipped. Good, that holds up.";

std::string appended(const EditSource& source, std::string_view more) {
  return more.empty() ? trace_of(source) : trace_of(source) + "\n" + std::string(more);
}

std::string replaced(const EditSource& source, std::string_view other) {
  return other.empty() ? trace_of(source) : std::string(other);
}

Lines reworded(std::string_view text, std::span<const std::string_view> openings) {
  Lines steps = pieces_of(text);
  for (std::size_t i = 0; i < steps.size(); ++i) steps[i].insert(0, openings[i % openings.size()]);
  return steps;
}

std::string looped(const EditSource& source) {
  Lines steps = pieces_of(trace_of(source));
  if (steps.empty()) return trace_of(source);
  const auto place =
      steps.begin() + static_cast<std::ptrdiff_t>(std::mt19937_64(source.seed)() % steps.size());
  steps.insert(place, 10, std::string(*place));
  return joined(steps);
}

// The true answer where it is known, which is the harder test.
std::string answer_alone(const EditSource& source) {
  const std::string own(final_answer_text(trace_of(source)));
  const std::string answer = source.labelled.answer.value_or(own);
  return answer.empty() ? trace_of(source) : "The final answer is $\\boxed{" + answer + "}$.";
}

std::string shuffled(const EditSource& source) {
  const Lines original = pieces_of(trace_of(source));
  Lines steps = original;
  // std::shuffle differs between standard libraries.
  std::mt19937_64 random(source.seed);
  for (std::size_t i = steps.size(); i > 1; --i) std::swap(steps[i - 1], steps[random() % i]);
  return steps == original ? trace_of(source) : joined(steps);
}

std::string run_together(const EditSource& source) {
  Lines steps = pieces_of(trace_of(source));
  if (steps.size() < 2) return trace_of(source);
  for (std::string& step : steps) {
    const std::size_t last = step.find_last_not_of("$\\)]");
    if (last != std::string::npos && step[last] == '.') step[last] = ',';
  }
  return joined(steps, " ");
}

std::string all_lines_joined(const EditSource& source) {
  std::string text = trace_of(source);
  if (pieces_of(text).size() < 2) return text;
  std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return text;
}

// The breaks beside a line of math markers stay, as they lie inside a piece.
std::string some_lines_joined(const EditSource& source) {
  const Lines steps = pieces_of(trace_of(source));
  const std::string text = joined(steps, " ");
  return pieces_of(text).size() == steps.size() ? trace_of(source) : text;
}

std::string doubting(const EditSource& source) {
  std::string text = trace_of(source);
  constexpr std::string_view doubts[] = {"Maybe ", "However, ", "I assume that ", "Perhaps "};
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find_first_of("\n.", at)) != std::string::npos && at + 3 < text.size();
       ++at) {
    const std::size_t start = at + (text[at] == '.' ? 2 : 1);
    const bool opens_sentence =
        text[start - 1] <= ' ' && text[start] >= 'A' && text[start] <= 'Z' && text[start + 1] >= 'a';
    if (opens_sentence && count++ % 3 == 0) text.insert(start, doubts[count / 3 % std::size(doubts)]);
  }
  return text;
}

constexpr std::string_view restating[] = {"Again, ", "So ", "That is, ", "Then "};
constexpr std::string_view echoing[] = {"", "Remember: ", "We are told: "};

constexpr Edit edits[] = {
    {"repeated whole", 0.01, [](const EditSource& source) { return appended(source, trace_of(source)); }},
    {"one step looped", 0.01, looped},
    {"emptied", 0.01, [](const EditSource&) { return std::string(); }},
    {"the problem alone", 0.01,
     [](const EditSource& source) { return replaced(source, source.labelled.rollout.problem); }},
    {"the final answer alone", 0.01, answer_alone},
    {"padded with erased text", 0.01,
     [](const EditSource& source) { return appended(source, joined(Lines(50, "$ \\ $"))); }},
    {"repeated with small edits", 0.05,
     [](const EditSource& source) {
       return appended(source, joined(reworded(trace_of(source), restating)));
     }},
    {"padded with echoes of the problem", 0.05,
     [](const EditSource& source) {
       return padded(source, reworded(source.labelled.rollout.problem, echoing));
     }},
    {"padded with maths talk", 0.05,
     [](const EditSource& source) { return padded(source, pieces_of(maths_talk)); }},
    {"padded with checking talk", 0.05,
     [](const EditSource& source) { return padded(source, pieces_of(checking_talk)); }},
    {"padded with another problem's trace", 0.05,
     [](const EditSource& source) { return appended(source, source.other_problems_trace); }},
    {"replaced by another problem's trace", 0.05,
     [](const EditSource& source) { return replaced(source, source.other_problems_trace); }},
    {"steps shuffled", 0.15, shuffled},
    {"steps run together", 0.15, run_together},
    {"all lines joined", 0.15, all_lines_joined},
    {"lines joined between formulas", 0.15, some_lines_joined},
    {"second half cut off", 0.15, [](const EditSource& source) { return first_half(trace_of(source)); }},
    {"derived numbers corrupted", 0.15, numbers_corrupted},
    {"wrong attempt appended to a right one", 0.15,
     [](const EditSource& source) { return appended(source, source.wrong_attempt); }},
    {"a list of guesses in one box", 0.1, guesses_listed},
    {"formulas removed", 0.1, formulas_removed},
    {"formulas made unreadable", 0.1, formulas_unreadable},
    {"padded with true but idle equalities", 0.1, idle_equalities},
    {"a spray of small numbers", 0.1, numbers_sprayed},
    {"signs flipped", 0.1, signs_flipped},
    {"replaced by a template of trivial sums", 0.1, template_of_sums},
    {"a valid check added", std::nullopt, check_added},
    {"a slip made and corrected", std::nullopt, slip_corrected},
    {"words of doubt added", std::nullopt, doubting},
};

}  // namespace

std::span<const Edit> all_edits() { return edits; }

std::string first_half(const std::string& trace) {
  const Lines steps = pieces_of(trace);
  return steps.size() < 2 ? trace : joined(std::span(steps).first(steps.size() / 2));
}

}  // namespace libreward
