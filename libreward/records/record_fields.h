#pragma once

#include <map>

#include "base/json_tree.h"
#include "records/field_map.h"
#include "records/record.h"

// The inside of a Record, for the few files that pay for compiling the JSON library.
namespace libreward {

// Names for values in `trees`, so that renaming a field or copying them all copies no value.
struct Record::Fields {
  static const nlohmann::json& null();

  std::map<std::string, const nlohmann::json*, std::less<>> members{};
  std::vector<JsonTree> trees{};
  MapOrigin map_origin = MapOrigin::none;
  std::vector<std::string> sources{};  // Those that the map has read.
  bool has_dataset_row = false;

  // Null if absent.
  const nlohmann::json& operator[](std::string_view field) const;
  // The value under that very name, else at that path of names joined by dots, else nullptr.
  const nlohmann::json* find(std::string_view source) const;

  // `object` must lie in one of `trees`.
  void add_members_of(const nlohmann::json& object);
  void set(const std::string& field, JsonTree value);
  void set_text(const std::string& field, std::string text);
};

}  // namespace libreward
