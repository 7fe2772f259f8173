#include "config/config.h"

#include <yaml-cpp/eventhandler.h>

#include <sstream>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "config/built_in_configs.h"
#include "config/term_fields.h"
#include "reward/formula.h"

namespace libreward {
namespace {

using namespace yaml;

int version_in(const Entry& entry) {
  int version = 0;
  number(version, 1, 1'000'000).read(entry);
  if (version > config_version) {
    entry.fail("is " + std::to_string(version) + ", and this libreward reads up to version " +
               std::to_string(config_version) + ": upgrade it");
  }
  return version;
}

// Version 1 also had the weights of a regression that stood in for gold, which no formula uses now.
void migrate_from_version_1(YAML::Node document) {
  document.remove("mean_alignment");
  const YAML::Node clusters = std::as_const(document)["clusters"];
  if (!clusters || !clusters.IsSequence()) return;
  for (YAML::Node cluster : clusters) {
    if (cluster.IsMap()) cluster.remove("gold_free_weight");
  }
}

// Empty if there is none of that name.
std::string_view built_in_yaml(std::string_view name) {
  for (const auto& [known, yaml] : built_in_configs) {
    if (known == name) return yaml;
  }
  return {};
}

Config named(std::string_view name) { return name == "default" ? default_config() : built_in_config(name); }

Config base_config(const Entry& entry) {
  if (!entry.value.IsScalar() || built_in_yaml(entry.value.Scalar()).empty()) {
    entry.fail("must be one of " + listed(std::views::keys(built_in_configs)));
  }
  return named(entry.value.Scalar());
}

Field standardisation(std::optional<Standardisation>& target) {
  const auto bound = [](Standardisation& value) {
    return mapping(
        {{"mean", number(value.mean, -1e6, 1e6)}, {"deviation", number(value.deviation, 1e-9, 1e6)}});
  };
  return {[&target, bound](const Entry& entry) { bound(target ? *target : target.emplace()).read(entry); },
          [&target, bound] { return target ? bound(*target).write() : YAML::Node(); }};
}

Field ramp(Ramp& target) {
  Field field = mapping({{"low", number(target.low, -1, 1)}, {"high", number(target.high, -1, 1)}});
  field.read = [&target, read = field.read](const Entry& entry) {
    read(entry);
    if (target.low >= target.high) entry.fail("needs `low` below `high`");
  };
  return field;
}

Field cluster(FeatureCluster& target, const Config& config) {
  const auto member = [](std::size_t& index) {
    return choice(index, {all_feature_names.begin(), all_feature_names.end()});
  };
  Field field = mapping({{"name", text(target.name)},
                         {"features", list(target.features, member, YAML::EmitterStyle::Flow)},
                         {"weight", number(target.weight, -100, 100)}});
  field.read = [&target, &config, read = field.read](const Entry& entry) {
    read(entry);
    if (target.features.empty()) entry.fail("needs `features`");
    for (const std::size_t index : target.features) {
      if (config.features[index]) continue;
      entry.fail("uses " + std::string(all_feature_names[index]) +
                 ", which has no mean and deviation in `features`");
    }
  };
  return field;
}

Field schema(Config& config) {
  constexpr auto block = YAML::EmitterStyle::Block;
  const std::vector<std::string_view> precisions(precision_names.begin(), precision_names.end());
  Keys features;
  for (std::size_t i = 0; i < all_feature_names.size(); ++i) {
    features.emplace_back(all_feature_names[i], standardisation(config.features[i]));
  }
  Keys cues;
  for (std::size_t i = 0; i < error_cue_names.size(); ++i) {
    cues.emplace_back(error_cue_names[i], number(config.likely_error[i], -100, 100));
  }
  std::vector<std::string_view> formula_names;
  for (const Formula& formula : formulas()) formula_names.push_back(formula.name);
  return mapping(
      {
          {"version", {version_in, [] { return YAML::Node(config_version); }}},
          {"base", {[](const Entry& /*read already*/) {}, [] { return YAML::Node(); }}},
          {"model", text(config.model)},
          {"precision", choice(config.precision, precisions)},
          {"threads", written_if(false, number(config.threads, 0, 1024))},
          {"memory_cache_mb", written_if(false, number(config.memory_cache_mb, 0, 1'000'000))},
          {"disk_cache_mb", written_if(false, number(config.disk_cache_mb, 1, 1'000'000'000))},
          {"gpu_memory_mb", written_if(false, number(config.gpu_memory_mb, 1, 1'000'000))},
          {"long_steps", choice(config.long_steps, {"split", "truncate"})},
          {"alignment", mapping({{"mode", choice(config.alignment_mode, {"global", "local"})},
                                 {"gap", number(config.alignment_gap, 0, 100)}})},
          {"formula", choice(config.formula, formula_names)},
          {"process_weight", number(config.process_weight, 0, 0.999)},
          {"step_weight", number(config.step_weight, 0, 10)},
          {"exponents", exponents_field(config)},
          {"parameters", parameters_field(config)},
          {"trust", mapping({{"off_topic", number(config.trust.off_topic, 0, 1)},
                             {"many_guesses", number(config.trust.many_guesses, 1, 1e6)}})},
          {"thresholds", mapping({{"on_topic", ramp(config.thresholds.on_topic)},
                                  {"repeat", ramp(config.thresholds.repeat)}},
                                 block)},
          {"likely_error", mapping(cues, block)},
          {"features", mapping(features, block)},
          {"clusters",
           list(
               config.clusters, [&](FeatureCluster& item) { return cluster(item, config); }, block)},
          {"calibrated_for",
           written_if(!config.calibrated_for.encoder.empty(),
                      mapping({{"encoder", text(config.calibrated_for.encoder)},
                               {"precision", choice(config.calibrated_for.precision, precisions)}}))},
      },
      block);
}

// yaml-cpp reads a comma outside brackets as an endless run of empty documents, until memory runs out.
void refuse_stray_comma(const std::string& yaml) {
  struct Starts : YAML::EventHandler {
    void OnDocumentStart(const YAML::Mark& mark) override {
      if (std::exchange(latest, mark.pos) == mark.pos) throw YAML::ParserException(mark, "stray punctuation");
    }
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
    void OnAlias(const YAML::Mark&, YAML::anchor_t) override {}
    void OnScalar(const YAML::Mark&, const std::string&, YAML::anchor_t, const std::string&) override {}
    void OnSequenceStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                         YAML::EmitterStyle::value) override {}
    void OnSequenceEnd() override {}
    void OnMapStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                    YAML::EmitterStyle::value) override {}
    void OnMapEnd() override {}

    int latest = -1;
  } starts;
  std::istringstream input(yaml);
  for (YAML::Parser parser(input); parser.HandleNextDocument(starts);) {
  }
}

// YAML counts a lone carriage return as a line's end, but yaml-cpp lets a comment run past it.
std::string with_line_feeds(std::string yaml) {
  const bool is_utf8 = yaml.find('\0') == std::string::npos;
  for (std::size_t i = 0; is_utf8 && i < yaml.size(); ++i) {
    if (yaml[i] == '\r' && yaml[i + 1] != '\n') yaml[i] = '\n';
  }
  return yaml;
}

Config overlay(Config config, std::string_view given, const std::string& source_name) {
  const std::string yaml = with_line_feeds(std::string(given));
  try {
    refuse_stray_comma(yaml);
    const std::vector<YAML::Node> documents = YAML::LoadAll(yaml);
    for (const YAML::Node& document : documents) {
      const Entry root{document, "", document.Mark()};
      if (&document != &documents.front() && !document.IsNull()) root.fail("has a second YAML document");
      // First, as a newer file's keys would otherwise be reported as unknown.
      if (document.IsMap()) {
        const YAML::Node version = document["version"];
        if (!version || version_in({version, "version", version.Mark()}) == 1)
          migrate_from_version_1(document);
      }
      // Before the schema binds to the config's members.
      if (document.IsMap() && document["base"])
        config = base_config({document["base"], "base", document["base"].Mark()});
      schema(config).read(root);
      config.has_old_exponents =
          document.IsMap() && document["exponents"] && document["version"].as<int>(0) == 1;
    }
  } catch (const YAML::Exception& failure) {
    const bool of_syntax = dynamic_cast<const YAML::ParserException*>(&failure) != nullptr;
    throw Error(
        ErrorKind::config,
        source_name + ":" + std::to_string(failure.mark.line + 1) + ": " + failure.msg +
            (of_syntax ? " (not valid YAML; if it was pasted, look for a no-break space or a code fence)"
                       : ""));
  }
  return config;
}

}  // namespace

Config built_in_config(std::string_view name) {
  Config config;
  set_term_defaults(config);
  return overlay(name == "default" ? config : default_config(), built_in_yaml(name),
                 std::string(name) + ".yaml");
}

Config default_config() {
  Config config = built_in_config("default");
  config.calibrated_for = {};
  return config;
}

Config paper_config() { return built_in_config("paper"); }

Config parse_config(std::string_view yaml, const std::string& source_name) {
  constexpr std::size_t byte_order_mark = 3;
  if (yaml.find(calibration_opening) <= byte_order_mark &&
      yaml.find(calibration_closing) == std::string_view::npos) {
    throw Error(ErrorKind::config, source_name + ": the calibration is cut off: it lacks its last line, '" +
                                       std::string(calibration_closing) + "'");
  }
  return overlay(default_config(), yaml, source_name);
}

std::string config_yaml(Config config) { return YAML::Dump(schema(config).write()) + "\n"; }

Config load_config(const std::filesystem::path& path) {
  std::error_code absent;
  if (!built_in_yaml(path.native()).empty() && !std::filesystem::is_regular_file(path, absent))
    return named(path.native());
  return parse_config(read_file(path, ErrorKind::config), path.string());
}

}  // namespace libreward
