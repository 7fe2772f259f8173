#include <algorithm>
#include <string_view>
#include <vector>

#include "text/steps.h"

namespace {

struct TextProbe {
  libreward::WordPiece tokenizer;
  libreward::Steps steps;
};

struct StepView {
  std::size_t start;
  std::size_t end;
  const char* text;
  std::size_t text_bytes;
  const libreward::TokenId* tokens;
  std::size_t token_count;
};

}  // namespace

extern "C" {

void* text_open(const char* vocab_txt, std::size_t bytes) {
  return new TextProbe{libreward::WordPiece({vocab_txt, bytes}), {}};
}

void text_close(void* probe) { delete static_cast<TextProbe*>(probe); }

// Returns the number of steps, which the probe holds until the next call.
std::size_t text_read_steps(void* probe, const char* text, std::size_t bytes, bool split,
                            std::size_t max_tokens) {
  auto& [tokenizer, steps] = *static_cast<TextProbe*>(probe);
  const auto long_steps = split ? libreward::LongSteps::split : libreward::LongSteps::truncate;
  steps = libreward::read_steps({text, bytes}, tokenizer, long_steps, max_tokens);
  return steps.steps.size();
}

void text_view_steps(const void* probe, void* views) {
  auto* view = static_cast<StepView*>(views);
  for (const auto& [start, end, text, tokens] : static_cast<const TextProbe*>(probe)->steps.steps) {
    *view++ = {start, end, text.data(), text.size(), tokens.data(), tokens.size()};
  }
}

// Returns the number of tokens, which is at most `bytes`.
std::size_t text_tokenize(const void* probe, const char* text, std::size_t bytes, libreward::TokenId* ids) {
  std::vector<libreward::TokenId> tokens;
  static_cast<const TextProbe*>(probe)->tokenizer.tokenize({text, bytes}, tokens);
  std::ranges::copy(tokens, ids);
  return tokens.size();
}
}
