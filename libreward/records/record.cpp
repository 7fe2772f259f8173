#include "records/record.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/error.h"
#include "records/json_repair.h"
#include "records/json_text.h"
#include "records/record_fields.h"
#include "reward/rollout.h"

namespace libreward {
namespace {

using Json = nlohmann::json;

// The serializer puts U+FFFD where Python's errors="replace" does, so code points count alike in both.
std::string with_valid_utf8(const std::string& bytes) {
  return parse_json(JsonText(bytes).text())->get<std::string>();
}

// The parser's message, less its error number, its own line count and its echo of the input.
std::string cause_of(const Json::exception& error) {
  std::string message = error.what();
  message = message.substr(0, message.find("; last read"));
  const std::size_t dash = message.find(" - ");
  return shortened(message.substr(dash != std::string::npos ? dash + 3 : message.find(' ') + 1));
}

JsonTree parse_repaired(const std::string& text, Location location) {
  const std::string repaired = repair_json(with_valid_utf8(text));
  try {
    return parse_json(repaired);
  } catch (const Json::parse_error& error) {
    location.line += std::ranges::count(std::string_view(repaired).substr(0, error.byte - 1), '\n');
    location.fail("malformed JSON: " + cause_of(error));
  } catch (const Json::exception& error) {
    location.fail("malformed JSON: " + cause_of(error));
  }
}

JsonTree parse(const std::string& text, const Location& location) try {
  return parse_json(text);
} catch (const Json::exception&) {
  return parse_repaired(text, location);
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

// A table's cells are texts, in which a whole number may have got a point or spaces around it.
std::string plain_label(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  text = text.substr(0, text.find_last_not_of(' ') + 1);
  if (text.size() > 2 && text.ends_with(".0") && text.find_first_not_of("-0123456789") == text.size() - 2) {
    text.remove_suffix(2);
  }
  return std::string(text);
}

std::optional<bool> verdict_in(const std::string& value) {
  if (value == "1" || value == "true" || value == "True" || value == "TRUE") return true;
  if (value == "0" || value == "-1" || value == "false" || value == "False" || value == "FALSE") return false;
  return std::nullopt;
}

}  // namespace

std::string shortened(const std::string& text) {
  constexpr std::size_t limit = 200;
  return text.size() <= limit ? text : text.substr(0, limit) + "...";
}

std::string lower_case(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

void append_paragraph(std::string& text, const std::string& paragraph) {
  if (!text.empty() && !paragraph.empty()) text += "\n\n";
  text += paragraph;
}

void Location::fail(const std::string& cause) const {
  throw Error(ErrorKind::argument, text() + ": " + cause);
}

const Json& Record::Fields::null() {
  static const Json value;
  return value;
}

const Json& Record::Fields::operator[](std::string_view field) const {
  const auto found = members.find(field);
  return found == members.end() ? null() : *found->second;
}

const Json* Record::Fields::find(std::string_view source) const {
  if (const auto whole = members.find(source); whole != members.end()) return whole->second;
  for (const Json* inside = &(*this)[source.substr(0, source.find('.'))]; inside->is_object();) {
    source.remove_prefix(source.find('.') + 1);
    if (const auto whole = inside->find(std::string(source)); whole != inside->end()) return &*whole;
    const auto outer = inside->find(std::string(source.substr(0, source.find('.'))));
    inside = outer != inside->end() ? &*outer : &null();
  }
  return nullptr;
}

void Record::Fields::add_members_of(const Json& object) {
  for (const auto& item : object.items()) members[item.key()] = &item.value();
}

void Record::Fields::set(const std::string& field, JsonTree value) {
  members[field] = trees.emplace_back(std::move(value)).get();
}

void Record::Fields::set_text(const std::string& field, std::string text) {
  set(field, std::make_shared<const Json>(std::move(text)));
}

Record::Record(const std::string& json_text, Location location)
    : fields_(std::make_unique<Fields>()), location_(std::move(location)) {
  fields_->add_members_of(*fields_->trees.emplace_back(parse(json_text, location_)));
}
Record::Record(std::unique_ptr<Fields> fields, Location location)
    : fields_(std::move(fields)), location_(std::move(location)) {}
Record::Record(Record&&) noexcept = default;
Record& Record::operator=(Record&&) noexcept = default;
Record::~Record() = default;

bool Record::has(const char* field) const { return fields_->members.contains(field); }

const std::vector<std::string>& Record::sources() const { return fields_->sources; }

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
  if (const std::optional<bool> right = verdict_in(*value)) return right;
  location_.fail(std::string("`") + field + "` must be 1, 0, -1, true or false, not " +
                 shortened(json(field)));
}

std::optional<double> Record::credit(const char* field) const {
  const std::optional<std::string> value = label(field);
  if (!value) return std::nullopt;
  if (const std::optional<bool> right = verdict_in(*value)) return *right ? 1 : 0;
  double number = 0;
  const char* const end = value->data() + value->size();
  const auto [stop, error] = std::from_chars(value->data(), end, number);
  if (stop == end && error == std::errc() && ((number >= 0 && number <= 1) || number == -1)) {
    return std::max(0.0, number);
  }
  location_.fail(std::string("`") + field + "` must be a number from 0 to 1, -1, true or false, not " +
                 shortened(json(field)));
}

std::vector<std::pair<std::string, double>> Record::numbers(const char* field) const {
  const Json& object = (*fields_)[field];
  const auto is_number = [](const Json& value) { return value.is_number() || value.is_null(); };
  if (!object.is_null() && !(object.is_object() && std::ranges::all_of(object, is_number))) {
    location_.fail(std::string("`") + field + "` must be an object of names and numbers, not " +
                   shortened(json(field)));
  }
  std::vector<std::pair<std::string, double>> numbers;
  for (const auto& item : object.items()) {
    numbers.emplace_back(item.key(), item.value().is_null() ? std::nan("") : item.value().get<double>());
  }
  return numbers;
}

std::optional<std::string> Record::label(const char* field) const {
  const Json& given = (*fields_)[field];
  const Json& value = given.is_array() && given.size() == 1 ? given[0] : given;
  if (value.is_null()) return std::nullopt;
  if (value.is_string()) return plain_label(value.get_ref<const std::string&>());
  if (value.is_number_float()) {
    const double number = value.get<double>();
    if (number == std::trunc(number) && std::abs(number) < 0x1p53)
      return std::to_string(std::llround(number));
  }
  return value.dump();
}

std::string Record::json(const char* field) const { return (*fields_)[field].dump(); }

}  // namespace libreward
