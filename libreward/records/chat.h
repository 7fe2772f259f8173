#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace libreward {

// Unlike string_view::find, takes linear time.
std::size_t position_of(std::string_view part, std::string_view text);

// Without the control tokens of chat templates, such as <|im_end|> and </s>, and the role names that follow
// them. A token between two texts becomes a line end. Think tags stay.
std::string without_chat_tokens(std::string_view text);

// Likewise, but only as many tokens go as a template leaves in a response of that length. The rest were the
// policy's choice, and stay to be scored.
std::string trace_in_response(std::string_view response);

// What follows the prompt in `query`, which is the prompt and the response decoded together. The prompt may
// have been cut from the left or respelled by the tokenizer. Nothing if its end is not there.
std::optional<std::string_view> after_prompt(std::string_view query, std::string_view prompt);

}  // namespace libreward
