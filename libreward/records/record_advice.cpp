// The part of Record that recognises our fields under other names, and advises on them.

#include <algorithm>

#include "records/record_fields.h"
#include "text/squeezed.h"

namespace libreward {
namespace {

using Json = nlohmann::json;

bool is_list_of_texts(const Json& value) {
  return value.is_array() && !value.empty() && value[0].is_string();
}

bool holds_bare_answer(const Json& value) {
  return value.is_number() || (value.is_string() && is_bare_answer(value.get_ref<const std::string&>()));
}

// The first of a field's other names that the record has and that its map has not read, or nothing.
std::string_view other_name(const Record::Fields& fields, const KnownField& field) {
  if (fields.find(field.name) != nullptr) return {};
  const auto unread = [&](std::string_view name) {
    return std::ranges::count(fields.sources, name) == 0 ? fields.find(name) : nullptr;
  };
  const auto fits = [&](std::string_view name) {
    const Json* value = unread(name);
    return value != nullptr && (field.name != "solutions" || !holds_bare_answer(*value));
  };
  if (const auto name = std::ranges::find_if(field.other_names, fits); name != field.other_names.end())
    return *name;
  for (const auto& [name, value] : fields.members) {
    if (std::ranges::count(field.other_names, lower_case(name)) > 0 && fits(name)) return name;
  }
  // TRL's datasets keep the bare answer there.
  const Json* solution = field.name == "answer" ? unread("solution") : nullptr;
  return solution != nullptr && holds_bare_answer(*solution) ? "solution" : "";
}

// All the assignments at once, so that the user need not meet one error after another.
std::string suggestion(const Record::Fields& fields, const KnownField& missing) {
  std::vector<std::string> assignments;
  bool mends = false;
  for (const KnownField& field : known_fields()) {
    const std::string source(other_name(fields, field));
    const bool is_text_to_score = field.name.starts_with("trace");
    if (source.empty() || (missing.in_gold && !field.in_gold)) continue;
    if (is_text_to_score && (missing.name != "trace" || mends)) continue;
    const bool is_list = is_text_to_score && is_list_of_texts(*fields.find(source));
    assignments.push_back(std::string(is_list ? "traces" : field.name) + "=" + source);
    mends = mends || &field == &missing || is_text_to_score;
  }
  const MapOrigin origin = fields.map_origin;
  const std::string name(missing.name);
  if (mends) return ". Try " + spelled(assignments, origin);
  const std::string gold(other_name(fields, *known_field("solutions")));
  if (name == "trace" && !gold.empty() && origin == MapOrigin::command_line) {
    return ". This looks like gold, which goes after --gold; to score its solutions, try --field trace=" +
           gold;
  }
  const std::string none = name == "solutions" ? ", or an empty SOURCE to go without" : "";
  const std::string assignment = name + "=SOURCE";
  return ". Name it with " +
         (origin == MapOrigin::keyword ? spelled({assignment}, origin) : "`--field`, as " + assignment) +
         none;
}

}  // namespace

bool is_bare_answer(std::string_view text) {
  constexpr std::size_t max_bytes = 120;
  constexpr int max_words = 2;
  if (text.size() > max_bytes || is_blank(text) || std::ranges::count(text, '=') > 1) return false;
  const std::size_t equals = text.find('=');
  if (equals != text.npos && text.find_first_of("0123456789") < equals && text.find_first_of("xy") > equals) {
    return false;  // A calculation, as opposed to the equation of a curve.
  }
  int words = 0;
  int letters = 0;
  bool in_command = false;
  for (const char c : text) {
    const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    letters = is_letter && !in_command ? letters + 1 : 0;
    in_command = c == '\\' || (in_command && is_letter) || (c == '{' && in_command);
    // Scripts that put no spaces between words get one for each character of three bytes.
    const auto byte = static_cast<unsigned char>(c);
    if (letters == 2 || (byte >= 0xE3 && byte <= 0xED)) ++words;
  }
  return words <= max_words;
}

bool Record::has_under_another_name(const char* field) const {
  return !other_name(*fields_, *known_field(field)).empty();
}

bool Record::may_hold_a_solution() const {
  const auto is_unread = [&](const std::string& name) {
    return known_field(name) == nullptr && std::ranges::count(fields_->sources, name) == 0;
  };
  // Shorter texts are labels, such as a subject, and those without spaces are addresses.
  const auto is_prose = [](const Json& value) {
    constexpr int min_spaces = 6;
    const Json& text = is_list_of_texts(value) ? value[0] : value;
    return text.is_string() && std::ranges::count(text.get_ref<const std::string&>(), ' ') >= min_spaces;
  };
  for (const auto& [name, value] : fields_->members) {
    if (is_unread(name) && is_prose(*value)) return true;
  }
  return has_under_another_name("solutions");
}

std::string Record::describe_missing(const char* field) const {
  const KnownField* known = known_field(field);
  std::string names;
  for (const auto& [name, value] : fields_->members) names += (names.empty() ? "`" : ", `") + name + "`";
  return std::string("no `") + field + "` field; the record has " +
         (names.empty() ? "none" : shortened(names)) +
         (fields_->map_origin != MapOrigin::none && known != nullptr ? suggestion(*fields_, *known) : "");
}

}  // namespace libreward
