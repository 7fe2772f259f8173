#pragma once

#include "base/json.h"
#include "records/field_map.h"
#include "records/record.h"

// The inside of a Record, for the few files that pay for compiling the JSON library.
namespace libreward {

struct Record::Fields {
  nlohmann::json object;
  MapOrigin map_origin = MapOrigin::none;
  std::vector<std::string> sources{};  // Those that the map has read.
  bool has_dataset_row = false;

  // Null if absent.
  const nlohmann::json& operator[](const char* field) const;
  // The value under that very name, else at that path of names joined by dots, else nullptr.
  const nlohmann::json* find(std::string_view source) const;
};

}  // namespace libreward
