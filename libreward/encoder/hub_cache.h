#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace libreward {

// A model of the Hugging Face hub.
struct HubModel {
  // From NAME or NAME@REVISION. The models of the built-in configs are pinned to a commit by default.
  explicit HubModel(const std::string& model);

  // Its folder in the cache, if it has been downloaded.
  std::optional<std::filesystem::path> snapshot() const;

  std::string name;
  std::string revision;  // Empty for the main branch.
};

// Where huggingface_hub keeps its downloads.
std::filesystem::path hub_cache();

}  // namespace libreward
