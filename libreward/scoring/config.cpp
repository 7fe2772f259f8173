#include "scoring/config.h"

#include "error.h"
#include "files.h"
#include "scoring/default_yaml.h"
#include "scoring/yaml_fields.h"

namespace libreward {
namespace {

using namespace yaml;

void check_version(const Entry& entry) {
  int version = 0;
  number(version, 1, 1'000'000).read(entry);
  if (version > config_version) {
    entry.fail("is " + std::to_string(version) + ", and this libreward reads up to version " +
               std::to_string(config_version) + ": upgrade it");
  }
}

Field schema(Config& config) {
  Keys features;
  for (std::size_t i = 0; i < feature_names.size(); ++i) {
    features.emplace_back(feature_names[i],
                          mapping({{"mean", number(config.features[i].mean, -10, 10)},
                                   {"deviation", number(config.features[i].deviation, 1e-6, 10)}}));
  }
  Keys weights;
  for (std::size_t i = 0; i < cluster_names.size(); ++i) {
    weights.emplace_back(cluster_names[i], number(config.cluster_weights[i], -100, 100));
  }
  return mapping(
      {
          {"version", {check_version, [] { return YAML::Node(config_version); }}},
          {"model", text(config.model)},
          {"precision", choice(config.precision, {precision_names.begin(), precision_names.end()})},
          {"threads", written_if(false, number(config.threads, 0, 1024))},
          {"memory_cache_mb", written_if(false, number(config.memory_cache_mb, 0, 1'000'000))},
          {"gpu_memory_mb", written_if(false, number(config.gpu_memory_mb, 1, 1'000'000))},
          {"long_steps", choice(config.long_steps, {"split", "truncate"})},
          {"alignment", mapping({{"mode", choice(config.alignment_mode, {"global", "local"})},
                                 {"gap", number(config.alignment_gap, 0, 100)}})},
          {"formula", choice(config.formula, {"progress", "paper"})},
          {"process_weight", number(config.process_weight, 0, 0.999)},
          {"features", mapping(features)},
          {"weights", mapping(weights)},
      },
      YAML::EmitterStyle::Block);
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
      schema(config).read(root);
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

std::string config_yaml(Config config) { return YAML::Dump(schema(config).write()) + "\n"; }

Config load_config(const std::filesystem::path& path) {
  return parse_config(read_file(path, ErrorKind::config), path.string());
}

}  // namespace libreward
