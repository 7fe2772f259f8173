#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

// JSON for output, put together as text. See base/json_tree.h for why it is not a tree.
namespace libreward {

// One value.
class JsonText {
 public:
  JsonText() = default;  // Null.
  JsonText(std::same_as<bool> auto value) : text_(value ? "true" : "false") {}
  template <std::unsigned_integral Count>
    requires(!std::same_as<Count, bool>)
  JsonText(Count number) : text_(std::to_string(number)) {}
  // Keeps all its bits. Null unless it is finite.
  JsonText(double number);
  // Invalid bytes become U+FFFD.
  JsonText(std::string_view text);
  JsonText(const std::string& text) : JsonText(std::string_view(text)) {}
  template <class T>
  JsonText(const std::optional<T>& value) : JsonText(value ? JsonText(*value) : JsonText()) {}

  // From what is JSON already.
  static JsonText verbatim(std::string json);

  // The names here and in `add` are our own, and need no escaping.
  static JsonText object(std::initializer_list<std::pair<std::string_view, JsonText>> members);
  // From pairs of any name and a value.
  static JsonText by_name(const auto& entries) {
    JsonText json = verbatim("{}");
    for (const auto& [name, value] : entries) json.append({JsonText(name).text_, ":", JsonText(value).text_});
    return json;
  }
  // Of `json_of(item)` for each item.
  static JsonText list(const auto& items, const auto& json_of) {
    JsonText json = verbatim("[]");
    for (const auto& item : items) json.append({JsonText(json_of(item)).text_});
    return json;
  }
  static JsonText list(const auto& items) { return list(items, std::identity()); }

  // To an object.
  void add(std::string_view name, const JsonText& value) { append({"\"", name, "\":", value.text_}); }

  const std::string& text() const { return text_; }

 private:
  // Puts one more member before the closing bracket.
  void append(std::initializer_list<std::string_view> pieces);

  std::string text_ = "null";
};

}  // namespace libreward
