#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "records/phrase_index.h"
#include "records/record_reader.h"

namespace libreward {

// What a record says about the problem, as opposed to an attempt at it.
struct Gold {
  std::string problem;
  std::vector<std::string> solutions;
  std::optional<std::string> answer;

  bool operator==(const Gold&) const = default;

  // Whether any solution is more than white space.
  bool has_reference() const;
  // Whether any is more than a bare answer.
  bool shows_work() const;
};

// A record without a `problem` has its `prompt` for one.
Gold read_gold(const Record& record);

// Fails on a problem that stands under another name: without it, the reward would be another, silently.
void check_problem_is_found(const Record& record);

enum class Solutions { required, optional };

// A gold file, by id and by the text of its problems.
class GoldTable {
 public:
  // Reads to the end. Fails on a record with neither id nor problem, and on two that share an id but
  // disagree.
  explicit GoldTable(RecordReader& reader, Solutions solutions = Solutions::required);

  // The rollout's own gold, with what it lacks taken from the entries whose problem it sets. The entry with
  // its id comes first, unless the two state different problems. Nothing if there is no such entry.
  std::optional<Gold> find(const Record& rollout) const;
  // As find, but fails if there is no entry.
  Gold complete(const Record& rollout) const;

  // Whether it has a field of solutions, and nothing in it.
  bool has_only_empty_solutions() const;
  const std::string& source_name() const { return source_; }
  // Whether its field map found that source in any record.
  bool has_source(const std::string& source) const { return sources_.contains(source); }

 private:
  struct Entry {
    Gold gold;
    std::size_t line;
    std::string figures;
  };

  void add(const Record& record);
  // The entries whose problem the prompt sets.
  std::vector<std::size_t> set_by(const std::string& prompt, const Wording& wording) const;
  std::optional<Gold> entry_for(const Record& rollout, const std::string& prompt) const;
  Gold merged(const std::vector<std::size_t>& same_problem, const Record& rollout) const;

  std::string source_;
  std::set<std::string> sources_;
  std::vector<Entry> entries_;
  std::unordered_map<std::string, std::size_t> by_id_;
  PhraseIndex by_problem_;
};

}  // namespace libreward
