#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/error.h"
#include "base/json_tree.h"
#include "config/config.h"
#include "records/json_repair.h"
#include "records/preparer.h"
#include "target.h"

namespace libreward {
namespace {

using Json = nlohmann::json;

template <class Reading>
void done_or_refused_as(ErrorKind kind, const Reading& reading) {
  try {
    reading();
  } catch (const Error& error) {
    require(error.kind() == kind, "a refusal blames the input");
  }
}

void check_config(std::string_view yaml) {
  std::string written;
  done_or_refused_as(ErrorKind::config, [&] { written = config_yaml(parse_config(yaml, "input")); });
  if (!written.empty()) std::ignore = parse_config(written, "a config as we write it");
}

void check_rollouts(const std::vector<std::string>& assignments, const std::string& file) {
  std::optional<GoldTable> gold;
  done_or_refused_as(ErrorKind::argument, [&] {
    std::stringbuf bytes(file);
    RecordReader reader(bytes, "gold", std::make_shared<FieldMap>(assignments));
    gold.emplace(reader, Solutions::optional);
  });
  done_or_refused_as(ErrorKind::argument, [&] {
    std::stringbuf bytes(file);
    RecordReader reader(bytes, "rollouts", std::make_shared<FieldMap>(assignments));
    while (const std::optional<Record> record = reader.next()) {
      require(Json::accept(record->json("id")), "an id can be written out");
      done_or_refused_as(ErrorKind::argument, [&] {
        const Rollout rollout = rollout_of(*record, gold ? &*gold : nullptr, {.must_join = false});
        require(Json::accept(rollout_json(record->json("id"), rollout)), "a prepared rollout is JSON");
      });
    }
  });
}

}  // namespace

// A config if it opens with a comment; otherwise FIELD=SOURCE words, and then a file of gold and rollouts.
void check_properties(std::string_view input) {
  if (input.starts_with('#')) return check_config(input);
  const std::size_t file_start = std::min(input.find_first_of("{[\xEF"), input.size());
  std::istringstream words(std::string(input.substr(0, file_start)));
  const std::string file(input.substr(file_start));
  check_rollouts({std::istream_iterator<std::string>(words), {}}, file);
  if (Json::accept(file)) {
    require(*parse_json(file) == Json::parse(file), "our tree is the JSON library's");
  }
  const std::string repaired = repair_json(file);
  // The parser takes a NUL for the end of its input.
  require(file.find('\0') != file.npos || !Json::accept(file) || repaired == file,
          "sound JSON needs no repair");
}

}  // namespace libreward
