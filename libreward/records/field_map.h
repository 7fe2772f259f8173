#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace libreward {

// A field that some command reads.
struct KnownField {
  std::string_view name;
  bool in_gold;
  std::vector<std::string_view> other_names;  // What public files call it. They are suggested, never assumed.
};

std::span<const KnownField> known_fields();
// Null for any other name.
const KnownField* known_field(std::string_view name);

// Where a map was given, so that a message can say how to add to it.
enum class MapOrigin { none, command_line, keyword };

// Each assignment, FIELD=SOURCE, as the user would write it there.
std::string spelled(const std::vector<std::string>& assignments, MapOrigin origin);

// Where the user's files keep our fields. One map serves the rollouts and the gold: a record's field comes
// from the first of its sources that the record has, else from its own name.
struct FieldMap {
  struct Entry {
    const KnownField* field;
    std::string source;  // `a.b` reaches into an object, and the empty source blanks the field.
    bool used = false;
  };

  // Each assignment reads FIELD=SOURCE.
  explicit FieldMap(const std::vector<std::string>& assignments, MapOrigin from = MapOrigin::command_line);

  // The first entry whose source no record has had, as it is probably misspelt. Null if there is none.
  const Entry* first_unused() const;
  // Fails on that entry. `records` says which were looked at.
  void check_used(const std::string& records = "no record") const;

  std::vector<Entry> entries;
  MapOrigin origin;
};

}  // namespace libreward
