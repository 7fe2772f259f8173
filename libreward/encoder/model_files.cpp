#include "encoder/model_files.h"

#include <cstdlib>
#include <fstream>
#include <optional>

#include "base/error.h"
#include "base/files.h"
#include "base/json.h"

namespace libreward {
namespace {

namespace fs = std::filesystem;

// Where huggingface_hub keeps its downloads.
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

std::optional<fs::path> hub_snapshot(std::string name) {
  if (const auto slash = name.find('/'); slash != std::string::npos) name.replace(slash, 1, "--");
  const fs::path repository = hub_cache() / ("models--" + name);
  std::string commit;
  if (!(std::ifstream(repository / "refs/main") >> commit)) return std::nullopt;
  return repository / "snapshots" / commit;
}

template <class T>
T setting(const fs::path& file, const char* key, const T& otherwise) {
  try {
    return nlohmann::json::parse(read_file(file, ErrorKind::model)).value(key, otherwise);
  } catch (const nlohmann::json::exception& failure) {
    throw Error(ErrorKind::model, file.string() + ": " + failure.what());
  }
}

ModelFiles from_folder(const fs::path& folder) {
  ModelFiles files;
  const auto architecture = setting<std::string>(folder / "config.json", "model_type", "");
  if (architecture != "mpnet") {
    throw Error(ErrorKind::model, (folder / "config.json").string() + ": model_type is '" + architecture +
                                      "', and only 'mpnet' loads from a folder");
  }
  files.weights = folder / "model.safetensors";
  files.vocabulary = read_file(folder / "vocab.txt", ErrorKind::model);
  files.norm_epsilon = setting(folder / "config.json", "layer_norm_eps", files.norm_epsilon);
  files.max_tokens = setting(folder / "sentence_bert_config.json", "max_seq_length", files.max_tokens);
  return files;
}

ModelFiles from_torchscript(const fs::path& file) {
  const fs::path beside = file.parent_path();
  ModelFiles files{.weights = file,
                   .is_torchscript = true,
                   .vocabulary = {},
                   .has_own_vocabulary = fs::exists(beside / "vocab.txt")};
  const fs::path source = files.has_own_vocabulary ? beside : hub_snapshot(default_model).value_or(beside);
  files.vocabulary = read_file(source / "vocab.txt", ErrorKind::model);
  if (const fs::path limits = beside / "sentence_bert_config.json"; fs::exists(limits)) {
    files.max_tokens = setting(limits, "max_seq_length", files.max_tokens);
  }
  if (const fs::path tokenizer = beside / "tokenizer_config.json";
      fs::exists(tokenizer) && !setting(tokenizer, "do_lower_case", true)) {
    throw Error(ErrorKind::model,
                tokenizer.string() + ": do_lower_case is false, and only uncased vocabularies are supported");
  }
  return files;
}

}  // namespace

ModelFiles find_model(const std::string& model) {
  std::error_code unreadable;
  if (fs::is_directory(model, unreadable)) return from_folder(model);
  if (fs::exists(model, unreadable)) return from_torchscript(model);
  if (const auto snapshot = hub_snapshot(model)) return from_folder(*snapshot);
  throw Error(ErrorKind::model,
              "model '" + model + "' is not a folder, a file or a name in the Hugging Face cache " +
                  hub_cache().string() + "; to fetch a hub model, run: hf download " + model +
                  " config.json sentence_bert_config.json vocab.txt model.safetensors");
}

}  // namespace libreward
