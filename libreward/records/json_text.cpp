#include "records/json_text.h"

#include <array>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

namespace libreward {

JsonText::JsonText(double number) {
  if (!std::isfinite(number)) return;
  std::array<char, 32> digits{};
  text_.assign(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
  // So that every reader takes it for a float.
  if (text_.find_first_of(".e") == std::string::npos) text_ += ".0";
}

JsonText::JsonText(std::string_view text)
    : text_(nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {}

JsonText JsonText::verbatim(std::string json) {
  JsonText value;
  value.text_ = std::move(json);
  return value;
}

JsonText JsonText::object(std::initializer_list<std::pair<std::string_view, JsonText>> members) {
  JsonText json = verbatim("{}");
  for (const auto& [name, value] : members) json.add(name, value);
  return json;
}

void JsonText::append(std::initializer_list<std::string_view> pieces) {
  const char closing = text_.back();
  text_.pop_back();
  if (text_.size() > 1) text_ += ',';
  for (const std::string_view piece : pieces) text_ += piece;
  text_ += closing;
}

}  // namespace libreward
