#include "encoder/hub_cache.h"

#include <cstdlib>
#include <fstream>
#include <vector>

#include "base/json.h"
#include "encoder/pinned_revisions.h"

namespace libreward {

namespace fs = std::filesystem;

HubModel::HubModel(const std::string& model) : name(model.substr(0, model.find('@'))) {
  revision = name == model ? nlohmann::json::parse(pinned_revisions_json).value(name, "")
                           : model.substr(name.size() + 1);
}

std::optional<fs::path> HubModel::snapshot() const {
  std::string folder = "models--" + name;
  if (const auto slash = folder.find('/'); slash != std::string::npos) folder.replace(slash, 1, "--");
  const fs::path repository = hub_cache() / folder;
  std::string commit = revision;
  std::ifstream(repository / "refs" / (revision.empty() ? "main" : revision)) >> commit;

  // A download by commit records no branch, so a lone snapshot stands for the main one.
  std::vector<fs::path> matching;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(repository / "snapshots", absent)) {
    if (commit.empty() || entry.path().filename() == commit) matching.push_back(entry.path());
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
