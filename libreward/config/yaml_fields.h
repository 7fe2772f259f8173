#pragma once

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <map>
#include <ranges>
#include <sstream>
#include <string>
#include <vector>

// Binds variables to the keys of a YAML document, so that one schema both reads and writes it.
namespace libreward::yaml {

// A key's value, and where to point if it is wrong.
struct Entry {
  YAML::Node value;
  std::string path;
  YAML::Mark place;

  [[noreturn]] void fail(const std::string& cause) const {
    throw YAML::Exception(place, (path.empty() ? "the config" : path) + " " + cause);
  }
};

struct Field {
  std::function<void(const Entry&)> read;
  std::function<YAML::Node()> write;  // Null leaves the key out.
};

using Keys = std::vector<std::pair<std::string, Field>>;

template <class Names>
std::string listed(const Names& names) {
  std::string list;
  for (const auto& name : names) list += (list.empty() ? "" : ", ") + std::string(name);
  return list;
}

// Reads in the order of `keys`, so that a field may rely on those before it.
inline void read_mapping(const Keys& keys, const Entry& entry) {
  if (!entry.value.IsMap() && !entry.value.IsNull()) entry.fail("must be a mapping of keys to values");
  std::map<std::size_t, Entry> given;
  for (const auto& item : entry.value) {
    const std::string& key = item.first.Scalar();
    const Entry child{item.second, entry.path.empty() ? key : entry.path + "." + key, item.first.Mark()};
    const auto found = std::ranges::find(keys, key, &Keys::value_type::first);
    if (found == keys.end()) child.fail("is an unknown key; known here: " + listed(std::views::keys(keys)));
    if (!given.emplace(found - keys.begin(), child).second) child.fail("is given twice");
  }
  for (const auto& [index, child] : given) keys[index].second.read(child);
}

inline Field mapping(const Keys& keys, YAML::EmitterStyle::value style = YAML::EmitterStyle::Flow) {
  return {[keys](const Entry& entry) { read_mapping(keys, entry); },
          [keys, style] {
            YAML::Node node(YAML::NodeType::Map);
            node.SetStyle(style);
            for (const auto& [key, field] : keys) {
              if (const YAML::Node value = field.write(); !value.IsNull()) node[key] = value;
            }
            return node;
          }};
}

// Unlike a mapping, a list replaces the whole of what was there.
template <class Item, class Bind>
Field list(std::vector<Item>& target, Bind bind, YAML::EmitterStyle::value style) {
  return {[&target, bind](const Entry& entry) {
            constexpr std::size_t max_items = 100;
            if (!entry.value.IsSequence() || entry.value.size() > max_items)
              entry.fail("must be a list of at most 100 items");
            target.clear();
            for (const YAML::Node& item : entry.value)
              bind(target.emplace_back()).read({item, entry.path, item.Mark()});
          },
          [&target, bind, style] {
            YAML::Node node(YAML::NodeType::Sequence);
            node.SetStyle(style);
            for (Item& item : target) node.push_back(bind(item).write());
            return node;
          }};
}

inline Field written_if(bool wanted, Field field) {
  if (!wanted) field.write = [] { return YAML::Node(); };
  return field;
}

template <class Number>
Field number(Number& target, std::type_identity_t<Number> least, std::type_identity_t<Number> most) {
  return {[&target, least, most](const Entry& entry) {
            if (YAML::convert<Number>::decode(entry.value, target) && target >= least && target <= most)
              return;
            std::ostringstream range;
            range << (std::is_integral_v<Number> ? "a whole number" : "a number") << " from " << least
                  << " to " << most;
            entry.fail("must be " + range.str() + ", not '" + entry.value.Scalar() + "'");
          },
          [&target] {
            char shortest[32];
            return YAML::Node(std::string(shortest, std::to_chars(shortest, std::end(shortest), target).ptr));
          }};
}

template <class Names>
std::size_t index_among(const Names& names, const Entry& entry) {
  const auto found = std::ranges::find(names, entry.value.Scalar());
  if (found == names.end())
    entry.fail("must be one of " + listed(names) + ", not '" + entry.value.Scalar() + "'");
  return found - names.begin();
}

template <class Enum>
Field choice(Enum& target, const std::vector<std::string_view>& names) {
  return {[&target, names](const Entry& entry) { target = static_cast<Enum>(index_among(names, entry)); },
          [&target, names] { return YAML::Node(std::string(names[static_cast<std::size_t>(target)])); }};
}

inline Field text(std::string& target) {
  return {[&target](const Entry& entry) {
            target = entry.value.Scalar();
            if (target.empty()) entry.fail("must be text");
          },
          [&target] { return YAML::Node(target); }};
}

}  // namespace libreward::yaml
