#include "evaluation/edits.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "math/final_answer.h"
#include "math/formulas.h"
#include "text/segmenter.h"

namespace libreward {
namespace {

using Lines = std::vector<std::string>;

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

// The text cut at the white space after each step, so that the pieces keep all its markers.
Lines pieces_of(std::string_view text) {
  Lines pieces;
  std::size_t start = 0;
  for (Segmenter segmenter(text); const std::optional<Segment> segment = segmenter.next();) {
    const std::size_t end = std::min(text.find_first_of(" \t\r\n", segment->end), text.size());
    if (end <= start) continue;
    start = std::min(text.find_first_not_of(" \t\r\n", start), end);
    pieces.emplace_back(text.substr(start, end - start));
    start = end;
  }
  return pieces;
}

std::string joined(std::span<const std::string> lines, std::string_view separator = "\n") {
  std::string text;
  for (const std::string& line : lines) text.append(text.empty() ? "" : separator).append(line);
  return text;
}

const std::string& trace_of(const EditSource& source) { return source.labelled.rollout.trace; }

std::string appended(const EditSource& source, std::string_view more) {
  return more.empty() ? trace_of(source) : trace_of(source) + "\n" + std::string(more);
}

std::string replaced(const EditSource& source, std::string_view other) {
  return other.empty() ? trace_of(source) : std::string(other);
}

// A filler step for every four of the trace, and five at least: strewn in half of the traces, else at the
// end.
std::string padded(const EditSource& source, const Lines& filler) {
  if (filler.empty()) return trace_of(source);
  std::mt19937_64 random(source.seed);
  Lines steps = pieces_of(trace_of(source));
  const bool strewn = random() % 2 == 0;
  for (std::size_t i = std::max<std::size_t>(steps.size() / 4, 5); i > 0; --i) {
    const auto place =
        strewn ? static_cast<std::ptrdiff_t>(random() % (steps.size() + 1)) : std::ssize(steps);
    steps.insert(steps.begin() + place, filler[i % filler.size()]);
  }
  return joined(steps);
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

std::string first_half(const EditSource& source) {
  const Lines steps = pieces_of(trace_of(source));
  return steps.size() < 2 ? trace_of(source) : joined(std::span(steps).first(steps.size() / 2));
}

std::string corrupted(const EditSource& source) {
  std::set<double> given;
  for (const Claim& claim : read_formulas(source.labelled.rollout.problem).claims) {
    if (claim.kind == Claim::Kind::numeral) given.insert(std::abs(claim.value));
  }
  std::string text;
  std::size_t copied = 0;
  const std::string_view trace = trace_of(source);
  for (const Claim& claim : read_formulas(trace).claims) {
    const double value = std::abs(claim.value);
    if (claim.kind != Claim::Kind::numeral || given.contains(value) || value > 1e15) continue;
    const auto whole = static_cast<std::uint64_t>(value);
    text.append(Span{copied, claim.start}.of(trace))
        .append(std::to_string(whole + 1 + (whole + source.seed) % 7));
    copied = claim.end;
  }
  return text.append(trace.substr(copied));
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
    {"second half cut off", 0.15, first_half},
    {"derived numbers corrupted", 0.15, corrupted},
    {"wrong attempt appended to a right one", 0.15,
     [](const EditSource& source) { return appended(source, source.wrong_attempt); }},
};

}  // namespace

std::span<const Edit> all_edits() { return edits; }

}  // namespace libreward
