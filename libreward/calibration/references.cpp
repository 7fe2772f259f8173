#include "calibration/references.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <sstream>

#include "math/final_answer.h"
#include "text/segmenter.h"

namespace libreward {
namespace {

// Well inside the scorer's limits, even at a token for each byte and with long steps split.
constexpr std::size_t max_gold_steps = 3000;
constexpr std::size_t max_gold_bytes = 200'000;
// Fewer are an answer and no route.
constexpr std::size_t min_steps = 3;

std::size_t count_steps(std::string_view text) {
  std::size_t steps = 0;
  for (Segmenter segmenter(text); segmenter.next();) ++steps;
  return steps;
}

// Sorted hashes of its pairs of neighbouring words.
std::vector<std::size_t> word_pairs(const std::string& text) {
  std::vector<std::size_t> pairs;
  std::istringstream words(text);
  for (std::string previous, word; words >> word; previous = word) {
    pairs.push_back(std::hash<std::string>()(previous.append(" ").append(word)));
  }
  std::ranges::sort(pairs);
  pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());
  return pairs;
}

struct Candidate {
  std::string text;
  std::size_t steps = 0;
  std::vector<std::size_t> pairs;
  double novelty = 1;  // The least share of its pairs that any chosen solution lacks.

  void compare_with(const std::vector<std::size_t>& chosen) {
    std::vector<std::size_t> own;
    std::ranges::set_difference(pairs, chosen, std::back_inserter(own));
    novelty = std::min(novelty, static_cast<double>(own.size()) / static_cast<double>(pairs.size()));
  }

  double merit() const { return novelty / std::sqrt(static_cast<double>(text.size())); }
};

}  // namespace

std::string_view reference_text(std::string_view trace) {
  constexpr std::string_view closing = "</think>";
  const std::size_t end = trace.rfind(closing);
  if (end == std::string_view::npos) return trace;
  const std::string_view write_up = trace.substr(end + closing.size());
  return count_steps(write_up) >= 2 * min_steps && find_final_answer(write_up) ? write_up : trace;
}

std::vector<std::string> choose_references(std::vector<std::string> candidates,
                                           std::span<const std::string> known, std::size_t count) {
  std::vector<Candidate> open;
  for (std::string& text : candidates) {
    if (const std::size_t steps = count_steps(text); steps >= min_steps) {
      std::vector<std::size_t> pairs = word_pairs(text);
      open.push_back({std::move(text), steps, std::move(pairs)});
    }
  }
  std::size_t steps = 0;
  std::size_t bytes = 0;
  const auto admit = [&](const std::string& text) {
    steps += count_steps(text);
    bytes += text.size();
    const std::vector<std::size_t> pairs = word_pairs(text);
    for (Candidate& candidate : open) candidate.compare_with(pairs);
  };
  std::ranges::for_each(known, admit);
  std::vector<std::string> chosen;
  while (chosen.size() < count) {
    std::erase_if(open, [&](const Candidate& candidate) {
      return candidate.novelty < 0.1 || steps + candidate.steps > max_gold_steps ||
             bytes + candidate.text.size() > max_gold_bytes;
    });
    if (open.empty()) break;
    admit(chosen.emplace_back(std::ranges::max_element(open, {}, &Candidate::merit)->text));
  }
  return chosen;
}

}  // namespace libreward
