#pragma once

#include <nlohmann/json.hpp>
#include <utility>

namespace libreward {

// In place of the library's braces for an object, which leak it if an allocation fails.
template <class Json, std::size_t Count>
Json object_of(std::pair<const char*, Json> (&&members)[Count]) {
  Json object = Json::object();
  for (auto& [name, value] : members) object[name] = std::move(value);
  return object;
}

}  // namespace libreward
