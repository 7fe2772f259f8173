#pragma once

#include <iterator>
#include <nlohmann/json.hpp>
#include <utility>

// The JSON library, always included through this file. Its destructor allocates, which ends the process when
// memory has run out; the one here does not.
namespace libreward::json_teardown {

bool has_children(const auto& value) { return value.is_structured() && !value.empty(); }

template <class Json>
void drop_last_child(Json& value) {
  value.erase(std::prev(value.end()));
}

// Needs no stack at any depth: going down, the slot that a child leaves keeps the way back up.
template <class Json>
void take_apart(Json& root) {
  if (!has_children(root)) return;
  Json current = std::move(root);
  Json above;
  while (has_children(current) || !above.is_null()) {
    if (!has_children(current)) {
      current = std::move(above);
      above = std::move(current.back());
      drop_last_child(current);
    } else if (has_children(current.back())) {
      Json child = std::exchange(current.back(), std::move(above));
      above = std::exchange(current, std::move(child));
    } else {
      drop_last_child(current);
    }
  }
}

// A container is null if allocating it failed.
template <class Value>
void destroy(Value& value, nlohmann::json::value_t type) {
  using enum nlohmann::json::value_t;
  if (type == object && value.object != nullptr) {
    for (auto& member : *value.object) take_apart(member.second);
    delete value.object;
  } else if (type == array && value.array != nullptr) {
    for (auto& element : *value.array) take_apart(element);
    delete value.array;
  } else if (type == string) {
    delete value.string;
  } else if (type == binary) {
    delete value.binary;
  }
}

}  // namespace libreward::json_teardown

template <>
inline void nlohmann::json::json_value::destroy(value_t type) {
  libreward::json_teardown::destroy(*this, type);
}

template <>
inline void nlohmann::ordered_json::json_value::destroy(value_t type) {
  libreward::json_teardown::destroy(*this, type);
}

namespace libreward {

// In place of the library's braces for an object, which leak it if an allocation fails.
template <class Json, std::size_t Count>
Json object_of(std::pair<const char*, Json> (&&members)[Count]) {
  Json object = Json::object();
  for (auto& [name, value] : members) object[name] = std::move(value);
  return object;
}

}  // namespace libreward
