#include "records/record.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "records/field_map.h"
#include "records/json_repair.h"
#include "records/record_fields.h"
#include "reward/rollout.h"

namespace libreward {
namespace {

using Json = nlohmann::json;

// The serializer puts U+FFFD where Python's errors="replace" does, so code points count alike in both.
std::string with_valid_utf8(const std::string& bytes) {
  return Json::parse(Json(bytes).dump(-1, ' ', false, Json::error_handler_t::replace)).get<std::string>();
}

// The parser's message, less its error number, its own line count and its echo of the input.
std::string cause_of(const Json::exception& error) {
  std::string message = error.what();
  message = message.substr(0, message.find("; last read"));
  const std::size_t dash = message.find(" - ");
  return shortened(message.substr(dash != std::string::npos ? dash + 3 : message.find(' ') + 1));
}

Json parse(const std::string& text, Location location) {
  if (Json value = Json::parse(text, nullptr, /*allow_exceptions=*/false); !value.is_discarded())
    return value;
  const std::string repaired = repair_json(with_valid_utf8(text));
  try {
    return Json::parse(repaired);
  } catch (const Json::parse_error& error) {
    location.line += std::ranges::count(std::string_view(repaired).substr(0, error.byte - 1), '\n');
    location.fail("malformed JSON: " + cause_of(error));
  } catch (const Json::exception& error) {
    location.fail("malformed JSON: " + cause_of(error));
  }
}

std::string as_text(const Json& value, const std::string& field, const Location& location) {
  if (value.is_null()) return {};
  if (!value.is_string()) location.fail("`" + field + "` must hold text, not " + shortened(value.dump()));
  const auto& text = value.get_ref<const std::string&>();
  if (text.size() > max_text_bytes) {
    location.fail("`" + field + "` is longer than " + std::to_string(max_text_bytes >> 20) + " MiB");
  }
  return text;
}

bool is_list_of_texts(const Json& value) {
  return value.is_array() && !value.empty() && value[0].is_string();
}

// The first of a field's other names that the record has, or nothing.
std::string_view other_name(const Record::Fields& fields, const KnownField& field) {
  if (fields.find(field.name) != nullptr) return {};
  const auto found = std::ranges::find_if(field.other_names, [&](auto name) { return fields.find(name); });
  return found == field.other_names.end() ? "" : *found;
}

// All the options at once, so that the user need not meet one error after another.
std::string suggestion(const Record::Fields& fields, const KnownField& missing) {
  std::string options;
  bool mends = false;
  for (const KnownField& field : known_fields()) {
    const std::string_view source = other_name(fields, field);
    const bool is_text_to_score = field.name.starts_with("trace");
    if (source.empty() || (missing.in_gold && !field.in_gold)) continue;
    if (is_text_to_score && (missing.name != "trace" || mends)) continue;
    const bool is_list = is_text_to_score && is_list_of_texts(*fields.find(source));
    options.append(" --field ").append(is_list ? "traces" : field.name).append("=").append(source);
    mends = mends || &field == &missing || is_text_to_score;
  }
  const std::string name(missing.name);
  const std::string none = name == "solutions" ? ", or an empty SOURCE to go without" : "";
  if (mends) return ". Try" + options;
  if (const auto gold = other_name(fields, *known_field("solutions")); name == "trace" && !gold.empty()) {
    return ". This looks like gold, which goes after --gold; to score its solutions, try --field trace=" +
           std::string(gold);
  }
  return ". Name it with `--field`, as " + name + "=SOURCE" + none;
}

}  // namespace

std::string shortened(const std::string& text) {
  constexpr std::size_t limit = 200;
  return text.size() <= limit ? text : text.substr(0, limit) + "...";
}

void Location::fail(const std::string& cause) const {
  throw Error(ErrorKind::argument, text() + ": " + cause);
}

const Json& Record::Fields::operator[](const char* field) const {
  static const Json absent;
  const auto found = object.find(field);
  return found == object.end() ? absent : *found;
}

const Json* Record::Fields::find(std::string_view source) const {
  for (const Json* inside = &object;;) {
    if (const auto whole = inside->find(std::string(source)); whole != inside->end()) return &*whole;
    const std::size_t dot = source.find('.');
    const auto outer = inside->find(std::string(source.substr(0, dot)));
    if (outer == inside->end()) return nullptr;
    inside = &*outer;
    source.remove_prefix(dot + 1);
  }
}

Record::Record(const std::string& json_text, Location location)
    : fields_(new Fields{parse(json_text, location)}), location_(std::move(location)) {}
Record::Record(std::unique_ptr<Fields> fields, Location location)
    : fields_(std::move(fields)), location_(std::move(location)) {}
Record::Record(Record&&) noexcept = default;
Record& Record::operator=(Record&&) noexcept = default;
Record::~Record() = default;

bool Record::has(const char* field) const { return fields_->object.contains(field); }

bool Record::has_under_another_name(const char* field) const {
  return !other_name(*fields_, *known_field(field)).empty();
}

std::string Record::describe_missing(const char* field) const {
  const KnownField* known = known_field(field);
  std::string names;
  for (const auto& item : fields_->object.items()) names += (names.empty() ? "`" : ", `") + item.key() + "`";
  return std::string("no `") + field + "` field; the record has " +
         (names.empty() ? "none" : shortened(names)) +
         (fields_->is_mapped && known != nullptr ? suggestion(*fields_, *known) : "");
}

std::string Record::text(const char* field) const { return as_text((*fields_)[field], field, location_); }

std::vector<std::string> Record::texts(const char* field) const {
  const Json& value = (*fields_)[field];
  if (value.is_null()) return {};
  if (!value.is_array()) return {text(field)};
  std::vector<std::string> texts;
  for (const Json& element : value) {
    if (!element.is_null()) texts.push_back(as_text(element, field, location_));
  }
  return texts;
}

std::optional<bool> Record::verdict(const char* field) const {
  const std::optional<std::string> value = label(field);
  if (!value) return std::nullopt;
  if (value == "1" || value == "true" || value == "True" || value == "TRUE") return true;
  if (value == "0" || value == "-1" || value == "false" || value == "False" || value == "FALSE") return false;
  location_.fail(std::string("`") + field + "` must be 1, 0, -1, true or false, not " +
                 shortened(json(field)));
}

std::optional<std::string> Record::label(const char* field) const {
  const Json& given = (*fields_)[field];
  const Json& value = given.is_array() && given.size() == 1 ? given[0] : given;
  if (value.is_null()) return std::nullopt;
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) {
    const double number = value.get<double>();
    if (number == std::trunc(number) && std::abs(number) < 0x1p53)
      return std::to_string(std::llround(number));
  }
  return value.dump();
}

std::string Record::json(const char* field) const { return (*fields_)[field].dump(); }

}  // namespace libreward
