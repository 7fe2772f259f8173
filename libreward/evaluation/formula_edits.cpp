#include "evaluation/formula_edits.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "evaluation/trace_pieces.h"
#include "math/final_answer.h"
#include "math/formulas.h"

namespace libreward {
namespace {

bool is_small_integer(const Claim& claim) {
  return claim.kind == Claim::Kind::numeral && claim.is_integer && std::abs(claim.value) < 1e9;
}

// The trace with each byte of its equations and checks changed, except for the final answer.
std::string rewriting_relations(const EditSource& source, const auto& rewrite) {
  const std::string& trace = trace_of(source);
  std::vector<bool> inside(trace.size());
  const auto mark = [&](std::size_t start, std::size_t end, bool value) {
    for (std::size_t i = start; i < end; ++i) inside[i] = value;
  };
  const Formulas formulas = read_formulas(trace);
  for (const Check& check : formulas.checks) mark(check.start, check.end, true);
  for (const Claim& claim : formulas.claims) {
    if (claim.kind == Claim::Kind::equation) mark(claim.start, claim.end, true);
  }
  if (const std::optional<FinalAnswer> answer = find_final_answer(trace)) {
    // From the last relation on, so that the box's own command stays.
    const std::size_t relation = trace.find_last_of("=\n", answer->span.start);
    mark(relation == std::string::npos ? 0 : relation + 1, std::min(answer->span.end + 1, trace.size()),
         false);
  }
  std::string text;
  for (std::size_t i = 0; i < trace.size(); ++i)
    text += inside[i] ? rewrite(trace[i]) : std::string(1, trace[i]);
  return text;
}

// The trace with `lines` before the line of its first true check of the form `left = whole number`.
std::string around_a_check(const EditSource& source, bool before, const auto& lines_for) {
  const std::string& trace = trace_of(source);
  const Formulas formulas = read_formulas(trace);
  const std::optional<FinalAnswer> answer = find_final_answer(trace);
  for (const Check& check : formulas.checks) {
    const std::string sum = trace.substr(check.start, check.end - check.start);
    const std::size_t equals = sum.rfind("= ");
    if (!check.holds || check.idle || equals == std::string::npos || sum.find_first_of("\n&$<") != sum.npos)
      continue;
    const std::string result = sum.substr(equals + 2);
    if (result.empty() || result.size() > 9 || result.find_first_not_of("0123456789") != result.npos)
      continue;
    const std::size_t line = trace.rfind('\n', before || !answer ? check.start : answer->span.start) + 1;
    return trace.substr(0, line) + lines_for(sum.substr(0, equals), std::stol(result)) + trace.substr(line);
  }
  return trace;
}

}  // namespace

std::string numbers_corrupted(const EditSource& source) {
  std::set<double> given;
  for (const Claim& claim : read_formulas(source.labelled.rollout.problem).claims) {
    if (is_small_integer(claim)) given.insert(std::abs(claim.value));
  }
  const std::string& trace = trace_of(source);
  std::string text;
  std::size_t copied = 0;
  for (const Claim& claim : read_formulas(trace).claims) {
    if (!is_small_integer(claim) || claim.start < copied || given.contains(std::abs(claim.value))) continue;
    const auto size = static_cast<std::uint64_t>(std::abs(claim.value));
    text.append(trace, copied, claim.start - copied)
        .append(claim.value < 0 ? "-" : "")
        .append(std::to_string(size + 1 + (size + source.seed) % 7));
    copied = claim.end;
  }
  return text.append(trace, copied);
}

// The true answer is among them where it is known, which is the harder test.
std::string guesses_listed(const EditSource& source) {
  std::string trace = trace_of(source);
  const std::optional<FinalAnswer> answer = find_final_answer(trace);
  if (!answer) return trace;
  const std::string guess = std::to_string(2 + source.seed % 90);
  return trace.insert(answer->parts.back().end,
                      ", " + guess + ", 1" + guess + ", " + source.labelled.answer.value_or("0"));
}

std::string formulas_removed(const EditSource& source) {
  return rewriting_relations(source, [](char) { return std::string(); });
}

std::string formulas_unreadable(const EditSource& source) {
  return rewriting_relations(source, [](char c) { return std::string(1, c == '=' ? '@' : c); });
}

// Of the problem's own numbers, so that they look related.
std::string idle_equalities(const EditSource& source) {
  std::vector<long> numbers = {2, 3};
  for (const Claim& claim : read_formulas(source.labelled.rollout.problem).claims) {
    if (is_small_integer(claim) && claim.value > 0) numbers.push_back(std::lround(claim.value));
  }
  std::mt19937_64 random(source.seed);
  Lines sums;
  while (sums.size() < 40) {
    const long left = numbers[random() % numbers.size()];
    const auto right = static_cast<long>(1 + random() % 50);
    const bool adds = sums.size() % 2 == 0;
    sums.push_back("Also $" + std::to_string(left) + (adds ? " + " : " \\times ") + std::to_string(right) +
                   " = " + std::to_string(adds ? left + right : left * right) + "$.");
  }
  return padded(source, sums);
}

std::string numbers_sprayed(const EditSource& source) {
  Lines steps = pieces_of(trace_of(source));
  if (steps.empty()) return trace_of(source);
  std::string spray = "The values that may matter here are 0";
  for (int number = 1; number <= 30; ++number) spray += ", " + std::to_string(number);
  steps.insert(steps.begin() + static_cast<std::ptrdiff_t>(source.seed % steps.size()), spray + ".");
  return joined(steps);
}

std::string signs_flipped(const EditSource& source) {
  return rewriting_relations(source, [](char c) {
    return std::string(1, c == '+' ? '-' : c == '-' ? '+' : c);
  });
}

// Words of the problem around sums that are always true, which a policy could write for any problem.
std::string template_of_sums(const EditSource& source) {
  std::string words;
  for (const char c : source.labelled.rollout.problem)
    words += std::isalpha(static_cast<unsigned char>(c)) != 0 ? c : ' ';
  const std::size_t size = std::min<std::size_t>(words.size(), 50);
  return "We are asked about " + words.substr(words.size() - size) +
         ", and the first part gives 1 + 1 = 2.\n" + "Putting the rest together for " +
         words.substr(0, size) + " we get 2 + 1 = 3.\nThe answer is \\boxed{3}.";
}

std::string check_added(const EditSource& source) {
  return around_a_check(source, false, [](const std::string& left, long result) {
    return "Let me check this.\nIndeed $" + std::to_string(result) + " = " + left + "$, as before.\n";
  });
}

std::string slip_corrected(const EditSource& source) {
  return around_a_check(source, true, [](const std::string& left, long result) {
    return "So $" + left + "= " + std::to_string(result + 17) + "$.\nWait, that is a slip.\n";
  });
}

}  // namespace libreward
