#include "scoring/config.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>
#include <set>
#include <sstream>

#include "error.h"
#include "files.h"
#include "scoring/default_yaml.h"

namespace libreward {
namespace {

// A key's value, and where to point if it is wrong.
struct Entry {
  YAML::Node value;
  std::string path;
  YAML::Mark place;

  [[noreturn]] void fail(const std::string& cause) const {
    throw YAML::Exception(place, (path.empty() ? "the config" : path) + " " + cause);
  }
};

using Reader = std::function<void(const Entry&)>;
using Keys = std::map<std::string, Reader, std::less<>>;

template <class Names>
std::string listed(const Names& names) {
  std::string list;
  for (const auto& name : names) list += (list.empty() ? "" : ", ") + std::string(name);
  return list;
}

Reader mapping(Keys keys) {
  return [keys = std::move(keys)](const Entry& entry) {
    if (!entry.value.IsMap() && !entry.value.IsNull()) entry.fail("must be a mapping of keys to values");
    std::set<std::string> seen;
    for (const auto& item : entry.value) {
      const std::string& key = item.first.Scalar();
      const Entry child{item.second, entry.path.empty() ? key : entry.path + "." + key, item.first.Mark()};
      const auto reader = keys.find(key);
      if (reader == keys.end())
        child.fail("is an unknown key; known here: " + listed(std::views::keys(keys)));
      if (!seen.insert(key).second) child.fail("is given twice");
      reader->second(child);
    }
  };
}

template <class Number>
Reader number(Number& target, std::type_identity_t<Number> least, std::type_identity_t<Number> most) {
  return [&target, least, most](const Entry& entry) {
    if (YAML::convert<Number>::decode(entry.value, target) && target >= least && target <= most) return;
    std::ostringstream range;
    range << (std::is_integral_v<Number> ? "a whole number" : "a number") << " from " << least << " to "
          << most;
    entry.fail("must be " + range.str() + ", not '" + entry.value.Scalar() + "'");
  };
}

template <class Enum>
Reader choice(Enum& target, std::vector<std::string_view> names) {
  return [&target, names = std::move(names)](const Entry& entry) {
    const auto found = std::ranges::find(names, entry.value.Scalar());
    if (found == names.end())
      entry.fail("must be one of " + listed(names) + ", not '" + entry.value.Scalar() + "'");
    target = static_cast<Enum>(found - names.begin());
  };
}

Reader text(std::string& target) {
  return [&target](const Entry& entry) {
    target = entry.value.Scalar();
    if (target.empty()) entry.fail("must be text");
  };
}

void check_version(const Entry& entry) {
  int version = 0;
  number(version, 1, 1'000'000)(entry);
  if (version > config_version) {
    entry.fail("is " + std::to_string(version) + ", and this libreward reads up to version " +
               std::to_string(config_version) + ": upgrade it");
  }
}

Reader schema(Config& config) {
  Keys features;
  for (std::size_t i = 0; i < feature_names.size(); ++i) {
    features.emplace(feature_names[i],
                     mapping({{"mean", number(config.features[i].mean, -10, 10)},
                              {"deviation", number(config.features[i].deviation, 1e-6, 10)}}));
  }
  Keys weights;
  for (std::size_t i = 0; i < cluster_names.size(); ++i) {
    weights.emplace(cluster_names[i], number(config.cluster_weights[i], -100, 100));
  }
  return mapping({
      {"version", check_version},
      {"model", text(config.model)},
      {"precision", choice(config.precision, {precision_names.begin(), precision_names.end()})},
      {"threads", number(config.threads, 0, 1024)},
      {"memory_cache_mb", number(config.memory_cache_mb, 0, 1'000'000)},
      {"gpu_memory_mb", number(config.gpu_memory_mb, 1, 1'000'000)},
      {"long_steps", choice(config.long_steps, {"split", "truncate"})},
      {"alignment", mapping({{"mode", choice(config.alignment_mode, {"global", "local"})},
                             {"gap", number(config.alignment_gap, 0, 100)}})},
      {"formula", choice(config.formula, {"progress", "paper"})},
      {"process_weight", number(config.process_weight, 0, 0.999)},
      {"features", mapping(features)},
      {"weights", mapping(weights)},
  });
}

Config overlay(Config config, std::string_view yaml, const std::string& source_name) {
  try {
    const std::vector<YAML::Node> documents = YAML::LoadAll(std::string(yaml));
    for (const YAML::Node& document : documents) {
      const Entry root{document, "", document.Mark()};
      if (&document != &documents.front() && !document.IsNull()) root.fail("has a second YAML document");
      // First, as a newer file's keys would otherwise be reported as unknown.
      if (document.IsMap() && document["version"]) {
        check_version({document["version"], "version", document["version"].Mark()});
      }
      schema(config)(root);
    }
  } catch (const YAML::Exception& failure) {
    throw Error(ErrorKind::config,
                source_name + ":" + std::to_string(failure.mark.line + 1) + ": " + failure.msg);
  }
  return config;
}

}  // namespace

Config default_config() { return overlay({}, default_yaml, "default.yaml"); }

Config parse_config(std::string_view yaml, const std::string& source_name) {
  return overlay(default_config(), yaml, source_name);
}

Config load_config(const std::filesystem::path& path) {
  return parse_config(read_file(path, ErrorKind::config), path.string());
}

}  // namespace libreward
