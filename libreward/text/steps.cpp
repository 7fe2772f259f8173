#include "text/steps.h"

#include <algorithm>
#include <span>

#include "base/error.h"

namespace libreward {
namespace {

constexpr std::size_t framing_tokens = 2;

void append_step(const Segment& segment, std::span<const TokenId> tokens, const WordPiece& tokenizer,
                 std::vector<Step>& steps) {
  if (steps.size() <= max_steps) {
    Step& added = steps.emplace_back();
    added.start = segment.start;
    if (steps.size() <= max_steps) added.text = segment.text;
    added.tokens.reserve(tokens.size() + framing_tokens);
    added.tokens.push_back(tokenizer.opening());
  } else {
    steps.back().tokens.pop_back();
  }
  Step& step = steps.back();
  step.end = segment.end;
  step.tokens.insert(step.tokens.end(), tokens.begin(), tokens.end());
  step.tokens.push_back(tokenizer.closing());
}

std::size_t divide_up(std::size_t dividend, std::size_t divisor) {
  return (dividend + divisor - 1) / divisor;
}

// How many of the remaining tokens the next piece takes. Pieces are of about equal length, because filling
// each in turn could leave a last one of a lone full stop.
std::size_t piece_length(std::span<const TokenPlace> remaining, std::size_t capacity) {
  if (remaining.size() <= capacity) return remaining.size();
  const std::size_t even = divide_up(remaining.size(), divide_up(remaining.size(), capacity));
  for (std::size_t cut = even; cut > even / 2; --cut) {
    if (remaining[cut].boundary == Boundary::white_space) return cut;
  }
  for (std::size_t cut = even; cut <= capacity; ++cut) {
    if (remaining[cut].boundary != Boundary::inside_word) return cut;
  }
  for (std::size_t cut = even; cut > 0; --cut) {
    if (remaining[cut].boundary != Boundary::inside_word) return cut;
  }
  return even;
}

void append_pieces(std::string_view text, const Segment& whole, std::span<const TokenId> tokens,
                   const WordPiece& tokenizer, std::size_t capacity, std::vector<Step>& steps) {
  const std::vector<TokenPlace> places = tokenizer.locate(whole.text);
  std::size_t start = whole.start;
  std::size_t cleaned_start = 0;
  for (std::size_t first = 0; first < tokens.size();) {
    const std::size_t last = first + piece_length(std::span(places).subspan(first), capacity);
    const std::size_t cleaned_end = last < places.size() ? places[last].start : whole.text.size();
    const std::string_view rest = text.substr(start, whole.end - start);
    const std::string_view source = rest.substr(0, source_offset(rest, cleaned_end - cleaned_start));
    // Segmenting the piece trims it. It is empty only if both cuts fall among the tokens of one character.
    Segmenter trimmer(source);
    const Segment piece = trimmer.next().value_or(Segment{});
    append_step({start + piece.start, start + piece.end, piece.text}, tokens.subspan(first, last - first),
                tokenizer, steps);
    first = last;
    start += source.size();
    cleaned_start = cleaned_end;
  }
}

}  // namespace

Steps read_steps(std::string_view text, const WordPiece& tokenizer, LongSteps long_steps,
                 std::size_t max_tokens, FullStops full_stops) {
  if (max_tokens <= framing_tokens) {
    throw Error(ErrorKind::argument,
                "a step needs room for at least 3 tokens, not " + std::to_string(max_tokens));
  }
  const std::size_t capacity = max_tokens - framing_tokens;
  Steps result;
  std::vector<TokenId> tokens;
  Segmenter segmenter(text, full_stops);
  while (const auto segment = segmenter.next()) {
    tokens.clear();
    tokenizer.tokenize(segment->text, tokens);
    const bool is_long = tokens.size() > capacity;
    result.long_steps += is_long ? 1 : 0;
    if (is_long && long_steps == LongSteps::split) {
      append_pieces(text, *segment, tokens, tokenizer, capacity, result.steps);
    } else {
      tokens.resize(std::min(tokens.size(), capacity));
      append_step(*segment, tokens, tokenizer, result.steps);
    }
  }
  return result;
}

}  // namespace libreward
