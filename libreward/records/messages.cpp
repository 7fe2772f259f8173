#include "records/messages.h"

#include <algorithm>

#include "records/chat.h"
#include "records/wording.h"

namespace libreward {
namespace {

using Json = nlohmann::json;
using Names = std::initializer_list<std::string_view>;

enum class Speaker { user, policy, other, unknown };

// The first of `keys` that holds anything, else null.
const Json& member(const Json& object, std::initializer_list<const char*> keys) {
  static const Json absent;
  for (const char* key : keys) {
    const auto found = object.find(key);
    if (found == object.end()) continue;
    if (found->is_string() ? !found->get_ref<const std::string&>().empty() : !found->empty()) return *found;
  }
  return absent;
}

std::string text_or_json(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.is_null() ? "" : value.dump();
}

const Json& role_of(const Json& message) { return member(message, {"role", "from"}); }
const Json& content_of(const Json& message) { return member(message, {"content", "value", "parts"}); }

Speaker speaker_of(const Json& message) {
  const std::string role = lower_case(text_or_json(role_of(message)));
  const auto is_among = [&](Names names) { return std::ranges::count(names, role) > 0; };
  if (is_among({"user", "human"})) return Speaker::user;
  if (is_among({"assistant", "gpt", "model", "ai", "bot", "chatbot", "function_call"}))
    return Speaker::policy;
  const bool is_known = is_among({"system", "developer", "tool", "function", "observation", "environment"});
  return is_known ? Speaker::other : Speaker::unknown;
}

// A text, or the texts in a list of parts.
std::string plain_text(const Json& content) {
  if (content.is_string()) return content.get<std::string>();
  if (content.is_object()) return plain_text(member(content, {"text"}));
  std::string text;
  if (!content.is_array()) return text;
  for (const Json& part : content) append_paragraph(text, plain_text(part));
  return text;
}

// Thinking and tool calls get back the tags that the trainer's parser took off, so parsing changes no reward.
std::string tagged(const std::string& tag, const std::string& text) {
  return text.empty() ? "" : "<" + tag + ">\n" + text + "\n</" + tag + ">";
}

// Without the call's id, which the server makes up.
std::string tool_call_text(const Json& given) {
  const Json& inner = member(given, {"function", "function_call", "functionCall"});
  const Json& call = inner.is_null() ? given : inner;
  const Json& arguments = member(call, {"arguments", "input", "args"});
  if (arguments.is_null() && !call.contains("name")) return tagged("tool_call", text_or_json(call));
  return tagged("tool_call", "{\"name\": " + member(call, {"name"}).dump() +
                                 ", \"arguments\": " + text_or_json(arguments) + "}");
}

std::string part_text(const Json& part) {
  if (!part.is_object()) return text_or_json(part);
  const std::string type = text_or_json(member(part, {"type"}));
  if (type == "thinking" || type == "reasoning" || member(part, {"thought"}) == true) {
    return tagged("think", plain_text(member(part, {"thinking", "reasoning", "text", "content", "summary"})));
  }
  if (part.contains("text") || part.contains("refusal")) return plain_text(member(part, {"text", "refusal"}));
  const bool is_call = type.ends_with("tool_use") || type.ends_with("_call") ||
                       !member(part, {"function", "function_call", "functionCall"}).is_null();
  return is_call ? tool_call_text(part) : "";
}

void append_each(std::string& text, const Json& one_or_list, std::string (*text_of)(const Json&)) {
  if (!one_or_list.is_array()) return append_paragraph(text, text_of(one_or_list));
  for (const Json& element : one_or_list) append_paragraph(text, text_of(element));
}

void append_turn(std::string& text, const Json& message) {
  const Json& thinking = member(message, {"reasoning_content", "thinking", "reasoning"});
  append_paragraph(text, tagged("think", plain_text(thinking)));
  append_each(text, content_of(message), part_text);
  append_each(text, member(message, {"tool_calls", "function_call"}), tool_call_text);
}

// Whether a later turn of the user answers the policy. Words that the first question has too belong to the
// prompt's template.
bool is_a_reply(const Words& turn, const Words& first_question) {
  const Names replying = {"you",         "your",  "sure",  "again",  "wrong",  "incorrect", "mistake",
                          "continue",    "error", "check", "answer", "result", "output",    "response",
                          "observation", "step",  "now",   "next",   "about",  "hint",      "previous"};
  return std::ranges::any_of(replying,
                             [&](auto word) { return turn.has(word) && !first_question.has(word); });
}

bool asks_for_something(const Words& turn) {
  return turn.has_any({"what", "how", "which", "find", "compute", "solve", "evaluate", "calculate",
                       "simplify", "determine", "prove"});
}

// The index of the first message after the worked examples. A list that opens with the policy has none.
std::size_t question_start(const Json& messages, std::string_view problem, Chat kind) {
  const std::string wanted = Wording(problem).text;
  std::optional<Words> first_question;
  std::size_t likely = 0;
  std::size_t after_policy = 0;
  for (std::size_t i = 0; i < messages.size(); ++i) {
    const Speaker speaker = speaker_of(messages[i]);
    if (speaker == Speaker::policy && !first_question) return 0;
    if (speaker == Speaker::policy) after_policy = i + 1;
    if (speaker != Speaker::user) continue;
    const std::string turn = plain_text(content_of(messages[i]));
    if (!wanted.empty() && position_of(wanted, Wording(turn).text) != std::string::npos) return after_policy;
    const Words words(turn);
    if (!first_question) first_question = words;
    // In doubt a turn sets no new problem, so that no work is lost. But a prompt ends on its problem.
    const bool is_last = kind == Chat::prompt && i + 1 == messages.size() && !turn.empty();
    if ((is_last || asks_for_something(words)) && !is_a_reply(words, *first_question)) likely = after_policy;
  }
  return likely;
}

}  // namespace

bool is_chat(const Json& value) {
  return value.is_array() && !value.empty() &&
         std::ranges::all_of(value, [](const Json& message) { return role_of(message).is_string(); });
}

std::string question_text(const Json& messages, std::string_view problem, Chat kind) {
  std::string text;
  for (std::size_t i = question_start(messages, problem, kind); i < messages.size(); ++i) {
    const Speaker speaker = speaker_of(messages[i]);
    if (speaker == Speaker::policy) break;
    if (speaker == Speaker::user) append_paragraph(text, plain_text(content_of(messages[i])));
  }
  return text;
}

std::string policy_text(const Json& messages, std::string_view problem, const Location& location) {
  std::string text;
  const Json* stranger = nullptr;
  bool has_policy = false;
  for (std::size_t i = question_start(messages, problem, Chat::conversation); i < messages.size(); ++i) {
    const Speaker speaker = speaker_of(messages[i]);
    if (speaker == Speaker::unknown) stranger = &messages[i];
    if (speaker != Speaker::policy) continue;
    has_policy = true;
    append_turn(text, messages[i]);
  }
  if (!has_policy && stranger != nullptr) {
    location.fail("no message has the role \"assistant\", and the role " +
                  shortened(role_of(*stranger).dump()) + " is unknown");
  }
  return text;
}

}  // namespace libreward
