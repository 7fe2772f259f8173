#pragma once

#include "base/json.h"
#include "records/record.h"

// The inside of a Record, for the few files that pay for compiling the JSON library.
namespace libreward {

struct Record::Fields {
  nlohmann::json object;
  bool is_mapped = false;  // Whether the user can be told to add --field.

  // Null if absent.
  const nlohmann::json& operator[](const char* field) const;
  // The value under that very name, else at that path of names joined by dots, else nullptr.
  const nlohmann::json* find(std::string_view source) const;
};

}  // namespace libreward
