#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "target.h"
#include "text/steps.h"

namespace libreward {
namespace {

constexpr std::string_view special_tokens = "<s>\n<pad>\n</s>\n<unk>\n[UNK]\n<mask>\n";

WordPiece letter_tokenizer() {
  std::string vocabulary = std::string(special_tokens) + "the\nthere\n##ing\n.\n<\n>\nα\n中\nᄒ\n##ᅡ\n##ᆫ\n";
  for (char letter = 'a'; letter < 'z'; ++letter) vocabulary += {letter, '\n', '#', '#', letter, '\n'};
  return WordPiece(vocabulary);
}

void check_tokens(const WordPiece& tokenizer, std::string_view text) {
  std::vector<TokenId> tokens;
  tokenizer.tokenize(text, tokens);
  for (const TokenId id : tokens) {
    require(id >= 0 && static_cast<std::size_t>(id) < tokenizer.size(), "ids are in the vocabulary");
  }
  const std::vector<TokenPlace> places = tokenizer.locate(text);
  require(places.size() == tokens.size(), "each token has a place");
  require(std::ranges::is_sorted(places, {}, &TokenPlace::start), "places ascend");
  require(places.empty() || places.back().start < text.size(), "places are inside the text");
}

std::vector<TokenId> checked_step_tokens(const WordPiece& tokenizer, std::string_view text,
                                         std::size_t max_tokens) {
  std::vector<TokenId> tokens;
  std::size_t end = 0;
  for (const Step& step : read_steps(text, tokenizer, LongSteps::split, max_tokens).steps) {
    require(end <= step.start && step.start <= step.end && step.end <= text.size(), "spans ascend");
    require(step.tokens.size() <= max_tokens, "a step fits the network");
    require(step.tokens.front() == tokenizer.opening() && step.tokens.back() == tokenizer.closing(),
            "a step is framed");
    tokens.insert(tokens.end(), step.tokens.begin() + 1, step.tokens.end() - 1);
    end = step.end;
  }
  return tokens;
}

std::optional<WordPiece> as_vocabulary(std::string_view text) try {
  return WordPiece(text);
} catch (const Error& error) {
  require(error.kind() == ErrorKind::model, "a bad vocabulary is the model's fault");
  return std::nullopt;
}

}  // namespace

void check_properties(std::string_view input) {
  static const WordPiece letters = letter_tokenizer();
  check_tokens(letters, input);
  require(checked_step_tokens(letters, input, 3 + input.size() % 16) ==
              checked_step_tokens(letters, input, SIZE_MAX),
          "splitting a step loses no token");
  if (input.find("[UNK]\n") == input.npos) return;
  if (const auto own = as_vocabulary(input)) check_tokens(*own, input);
}

}  // namespace libreward
