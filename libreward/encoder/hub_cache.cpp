#include "encoder/hub_cache.h"

#include <dirent.h>

#include <cstdlib>
#include <fstream>
#include <memory>
#include <vector>

#include "base/json_tree.h"
#include "encoder/pinned_revisions.h"

namespace libreward {

namespace fs = std::filesystem;

namespace {

// Without hidden ones. GCC's directory_iterator ends the process if an allocation fails.
std::vector<std::string> names_in(const fs::path& folder) {
  std::vector<std::string> names;
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
  while (const dirent* entry = listing ? readdir(listing.get()) : nullptr) {
    if (entry->d_name[0] != '.') names.emplace_back(entry->d_name);
  }
  return names;
}

}  // namespace

HubModel::HubModel(const std::string& model) : name(model.substr(0, model.find('@'))) {
  revision =
      name == model ? parse_json(pinned_revisions_json)->value(name, "") : model.substr(name.size() + 1);
}

std::optional<fs::path> HubModel::snapshot() const {
  std::string folder = "models--" + name;
  if (const auto slash = folder.find('/'); slash != std::string::npos) folder.replace(slash, 1, "--");
  const fs::path repository = hub_cache() / folder;
  std::string commit = revision;
  std::ifstream(repository / "refs" / (revision.empty() ? "main" : revision)) >> commit;

  // A download by commit records no branch, so a lone snapshot stands for the main one.
  std::vector<fs::path> matching;
  for (const std::string& entry : names_in(repository / "snapshots")) {
    if (commit.empty() || entry == commit) matching.push_back(repository / "snapshots" / entry);
  }
  return matching.size() == 1 ? std::optional(matching[0]) : std::nullopt;
}

fs::path hub_cache() {
  const std::pair<const char*, const char*> places[] = {{"HF_HUB_CACHE", ""},
                                                        {"HUGGINGFACE_HUB_CACHE", ""},
                                                        {"HF_HOME", "hub"},
                                                        {"XDG_CACHE_HOME", "huggingface/hub"},
                                                        {"HOME", ".cache/huggingface/hub"}};
  for (const auto& [variable, below] : places) {
    const char* value = std::getenv(variable);
    if (!value || !*value) continue;
    const char* home = std::getenv("HOME");
    const bool from_home = home && std::string_view(value).starts_with("~/");
    return (from_home ? fs::path(home) / (value + 2) : fs::path(value)) / below;
  }
  return {};
}

}  // namespace libreward
