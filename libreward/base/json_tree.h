#pragma once

#include <memory>
#include <nlohmann/json.hpp>
#include <string_view>
#include <utility>
#include <vector>

// The JSON library allocates while it destroys a list or object that has members, so a lack of memory would
// end the process. Behind the C ABI such values therefore live only in a JsonTree, and are never copied.
namespace libreward {

using JsonTree = std::shared_ptr<const nlohmann::json>;

namespace json_detail {

using Json = nlohmann::json;

// Frees the members one by one, deepest first. The way back up is kept in the places that they leave.
// NOLINTNEXTLINE(bugprone-exception-escape): only a container's last member is ever asked for.
inline void dismantle(Json& root) noexcept {
  Json current = std::move(root);
  Json above;
  while (true) {
    if (current.is_structured() && !current.empty()) {
      Json member = std::exchange(current.back(), std::move(above));
      above = std::exchange(current, std::move(member));
    } else if (above.is_null()) {
      return;
    } else {
      current = std::move(above);
      above = std::move(current.back());
      current.erase(std::prev(current.end()));
    }
  }
}

// The parser's listener. The library's own would destroy a half-built tree itself.
class Builder {
 public:
  explicit Builder(Json& root) : next_(&root) {}

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(Json::number_integer_t value) { return add(value); }
  bool number_unsigned(Json::number_unsigned_t value) { return add(value); }
  bool number_float(double value, const std::string& /*text*/) { return add(value); }
  bool string(std::string& value) { return add(value); }
  static bool binary(Json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Json::value_t::object); }
  bool start_array(std::size_t /*size*/) { return open(Json::value_t::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& name) {
    next_ = &(*open_.back())[name];
    dismantle(*next_);  // Of two members with one name, the later counts.
    return true;
  }

  template <class Failure>
  bool parse_error(std::size_t /*byte*/, const std::string& /*token*/, const Failure& failure) {
    throw failure;
  }

 private:
  bool add(Json value) {
    if (!open_.empty() && open_.back()->is_array()) next_ = &open_.back()->emplace_back();
    *next_ = std::move(value);
    return true;
  }

  bool open(Json::value_t type) {
    add(type);
    open_.push_back(next_);
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  Json* next_;
  std::vector<Json*> open_;
};

}  // namespace json_detail

// Throws what nlohmann::json::parse does.
inline JsonTree parse_json(std::string_view text) {
  const std::shared_ptr<nlohmann::json> root(new nlohmann::json, [](nlohmann::json* value) {
    json_detail::dismantle(*value);
    delete value;
  });
  json_detail::Builder builder(*root);
  nlohmann::json::sax_parse(text.data(), text.data() + text.size(), &builder);
  return root;
}

}  // namespace libreward
