#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "records/record.h"

// Lists of chat messages as text.
namespace libreward {

// A prompt ends before the work to be scored, and a conversation includes it.
enum class Chat { prompt, conversation };

bool is_chat(const nlohmann::json& value);

// What the user asks, without the worked examples before it and the replies after it. `problem` helps to tell
// them apart, and may be empty.
std::string question_text(const nlohmann::json& messages, std::string_view problem, Chat kind);

// All that the policy wrote from that question on: its thinking, its text and its tool calls.
std::string policy_text(const nlohmann::json& messages, std::string_view problem, const Location& location);

}  // namespace libreward
