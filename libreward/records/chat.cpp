#include "records/chat.h"

#include <algorithm>
#include <cstring>
#include <ranges>

#include "text/squeezed.h"

namespace libreward {
namespace {

constexpr std::string_view plain_tokens[] = {
    "<s>", "</s>", "<bos>", "<eos>", "<pad>", "<start_of_turn>", "<end_of_turn>", "[INST]", "[/INST]"};
constexpr std::string_view roles[] = {"assistant", "user", "system", "model", "tool", "analysis", "final"};
constexpr std::size_t max_token_bytes = 64;
// Shorter names are mathematics, as in a<|x|>b.
constexpr std::size_t min_name_bytes = 3;
// How much of the prompt's end identifies it.
constexpr std::size_t min_prompt_bytes = 8;

// The size of the token that `text` starts with, or 0.
std::size_t token_size(std::string_view text) {
  text = text.substr(0, max_token_bytes);
  for (const std::string_view token : plain_tokens) {
    if (text.starts_with(token)) return token.size();
  }
  using Brackets = std::pair<std::string_view, std::string_view>;
  for (const auto& [opening, closing] : {Brackets("<|", "|>"), Brackets("<｜", "｜>")}) {
    if (!text.starts_with(opening)) continue;
    const std::size_t end = text.find(closing, opening.size() + min_name_bytes);
    if (end < text.find_first_of(" \n<+=\\", 1)) return end + closing.size();
  }
  return 0;
}

std::size_t role_size(std::string_view text) {
  for (const std::string_view role : roles) {
    if (!text.starts_with(role)) continue;
    const std::string_view rest = text.substr(role.size());
    if (rest.starts_with('\n') || token_size(rest) > 0) return role.size();
  }
  return 0;
}

// Takes off the first `free_tokens`, and one more for each `bytes_per_token` of other text before it.
std::string without_tokens(std::string_view text, std::size_t free_tokens) {
  constexpr std::size_t bytes_per_token = 64;
  std::size_t earned_bytes = 0;
  std::size_t removed = 0;
  std::string plain;
  for (bool after_token = false; !text.empty();) {
    std::size_t size = token_size(text);
    if (size > 0) size += role_size(text.substr(size));
    if (size > 0 && removed < free_tokens + earned_bytes / bytes_per_token) {
      text.remove_prefix(size);
      ++removed;
      after_token = true;
      continue;
    }
    if (after_token && !plain.empty() && !plain.ends_with('\n') && !text.starts_with('\n')) plain += '\n';
    after_token = false;
    const std::string_view run = text.substr(0, size > 0 ? size : text.find_first_of("<[", 1));
    if (size == 0 && !is_blank(run)) earned_bytes += run.size();
    plain += run;
    text.remove_prefix(run.size());
  }
  return plain;
}

}  // namespace

std::size_t position_of(std::string_view part, std::string_view text) {
  const void* found = memmem(text.data(), text.size(), part.data(), part.size());
  return found == nullptr ? std::string_view::npos : static_cast<const char*>(found) - text.data();
}

std::string without_chat_tokens(std::string_view text) { return without_tokens(text, text.size()); }

std::string trace_in_response(std::string_view response) {
  constexpr std::size_t usual_tokens = 32;
  return without_tokens(response, usual_tokens);
}

std::optional<std::string_view> after_prompt(std::string_view query, std::string_view prompt) {
  if (query.starts_with(prompt)) return query.substr(prompt.size());
  const std::string wanted = Squeezed(prompt).text;
  if (wanted.empty()) return query;
  const Squeezed squeezed(query);
  // Decoding may add an opening token, but the prompt cannot end much later than its own length.
  const auto window = std::string_view(squeezed.text).substr(0, wanted.size() + max_token_bytes);
  const auto find_ending = [&](std::size_t size) {
    return position_of(std::string_view(wanted).substr(wanted.size() - size), window);
  };
  const auto sizes = std::views::iota(1, static_cast<int>(wanted.size()) + 1);
  const std::size_t longest =
      std::ranges::partition_point(sizes, [&](int size) { return find_ending(size) != window.npos; }) -
      sizes.begin();
  if (longest < std::min(wanted.size(), min_prompt_bytes)) return std::nullopt;

  std::string_view response = query.substr(squeezed.offsets[find_ending(longest) + longest - 1] + 1);
  const std::string_view closing_space = prompt.substr(prompt.find_last_not_of(ascii_space) + 1);
  if (response.starts_with(closing_space)) response.remove_prefix(closing_space.size());
  return response;
}

}  // namespace libreward
