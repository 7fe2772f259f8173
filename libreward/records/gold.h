#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "records/record_reader.h"

namespace libreward {

// What a record says about the problem, as opposed to an attempt at it.
struct Gold {
  std::string problem;
  std::vector<std::string> solutions;
  std::optional<std::string> answer;

  bool operator==(const Gold&) const = default;
};

Gold read_gold(const Record& record);

// A gold file, by id.
class GoldTable {
 public:
  // Reads to the end. Fails on a record without an id, and on two that share an id but disagree.
  explicit GoldTable(RecordReader& reader);

  // The rollout's own gold, with what it lacks taken from the entry for its id. Fails if there is none.
  Gold complete(const Record& rollout) const;

 private:
  struct Entry {
    Gold gold;
    std::size_t line;
  };

  std::string source_;
  std::unordered_map<std::string, Entry> entries_;
};

}  // namespace libreward
