#include "encoder/model_files.h"

#include <algorithm>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "base/json_tree.h"
#include "encoder/hub_cache.h"

namespace libreward {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const fs::path& file, const std::string& cause) {
  throw Error(ErrorKind::model, file.string() + ": " + cause);
}

template <class Read>
auto from_json_file(const fs::path& file, const Read& read) {
  try {
    return read(*parse_json(read_file(file, ErrorKind::model)));
  } catch (const nlohmann::json::exception& failure) {
    refuse(file, failure.what());
  }
}

template <class T>
T setting(const fs::path& file, const char* key, const T& otherwise) {
  return from_json_file(file, [&](const nlohmann::json& settings) {
    return settings.contains(key) && settings[key].is_null() ? otherwise : settings.value(key, otherwise);
  });
}

// A setting that is left out has the supported value.
void require(const fs::path& file, const char* key, const nlohmann::json& supported) {
  const auto differs = [&](const nlohmann::json& settings) {
    return settings.contains(key) && !settings[key].is_null() && settings[key] != supported;
  };
  if (from_json_file(file, differs)) {
    refuse(file, std::string(key) + " must be " + supported.dump() + ": no other value is supported");
  }
}

void require_uncased(const fs::path& tokenizer_config) {
  for (const char* key : {"do_lower_case", "strip_accents", "tokenize_chinese_chars"}) {
    require(tokenizer_config, key, true);
  }
}

// sentence-transformers writes either one name or a flag for each mode.
Pooling pooling_of(const fs::path& file) {
  const std::string mode = from_json_file(file, [](const nlohmann::json& settings) {
    std::string flags;
    for (const auto& [key, value] : settings.items()) {
      if (key.starts_with("pooling_mode_") && value == true) flags += key;
    }
    return settings.value("pooling_mode", flags);
  });
  if (mode == "mean" || mode == "pooling_mode_mean_tokens") return Pooling::mean;
  if (mode == "cls" || mode == "pooling_mode_cls_token") return Pooling::first_token;
  refuse(file, "only pooling by the mean or by the first token is supported");
}

// Refuses a model that does more after the network than to pool and normalise.
Pooling read_modules(const fs::path& folder) {
  const fs::path file = folder / "modules.json";
  return from_json_file(file, [&](const nlohmann::json& modules) {
    Pooling pooling = Pooling::mean;
    for (const nlohmann::json& module : modules) {
      const auto type = module.at("type").get<std::string>();
      if (type.ends_with(".Pooling")) {
        pooling = pooling_of(folder / module.at("path").get<std::string>() / "config.json");
      } else if (!type.ends_with(".Transformer") && !type.ends_with(".Normalize")) {
        refuse(file, "its module " + type + " is not supported");
      }
    }
    return pooling;
  });
}

// From release 5 on, transformers saves the vocabulary only inside tokenizer.json.
std::string vocabulary_of(const fs::path& folder) {
  const fs::path file = folder / "tokenizer.json";
  if (fs::exists(folder / "vocab.txt") || !fs::exists(file)) {
    return read_file(folder / "vocab.txt", ErrorKind::model);
  }
  return from_json_file(file, [&](const nlohmann::json& tokenizer) {
    if (tokenizer.at("model").at("type").get<std::string>() != "WordPiece")
      refuse(file, "only WordPiece is supported");
    const nlohmann::json& ids = tokenizer["model"].at("vocab");
    std::vector<std::string> tokens(ids.size());
    for (const auto& [token, id] : ids.items()) {
      if (!id.is_number_unsigned() || id >= tokens.size()) refuse(file, "its tokens' numbers have gaps");
      tokens[id.get<std::size_t>()] = token;
    }
    std::string lines;
    for (const std::string& token : tokens) lines += token + '\n';
    return lines;
  });
}

ModelFiles from_folder(const fs::path& folder) {
  const fs::path config = folder / "config.json";
  const auto type = setting<std::string>(config, "model_type", "");
  if (type != "mpnet" && type != "bert") {
    refuse(config, "model_type is '" + type + "', and only 'mpnet' and 'bert' load from a folder");
  }
  require(config, "hidden_act", "gelu");
  require(config, "position_embedding_type", "absolute");

  ModelFiles files;
  files.family = type == "bert" ? Family::bert : Family::mpnet;
  files.weights = folder / "model.safetensors";
  files.vocabulary = vocabulary_of(folder);
  files.heads = setting(config, "num_attention_heads", files.heads);
  files.norm_epsilon = setting(config, "layer_norm_eps", type == "bert" ? 1e-12F : files.norm_epsilon);
  // BERTs differ in case and pooling, so they must say. MPNets are uncased, and by default mean-pooled.
  const auto stated = [&](const char* name) { return type == "bert" || fs::exists(folder / name); };
  if (stated("modules.json")) files.pooling = read_modules(folder);
  if (stated("tokenizer_config.json")) {
    require_uncased(folder / "tokenizer_config.json");
    // Newer releases of sentence-transformers save their limit only here. A huge one means none.
    const double limit = setting(folder / "tokenizer_config.json", "model_max_length", 512.0);
    files.max_tokens = static_cast<std::size_t>(std::clamp(limit, 0.0, 512.0));
  }
  files.max_tokens = setting(folder / "sentence_bert_config.json", "max_seq_length", files.max_tokens);
  return files;
}

ModelFiles from_torchscript(const fs::path& file) {
  const fs::path beside = file.parent_path();
  ModelFiles files{.weights = file,
                   .is_torchscript = true,
                   .vocabulary = {},
                   .has_own_vocabulary = fs::exists(beside / "vocab.txt")};
  const fs::path source =
      files.has_own_vocabulary ? beside : HubModel(default_model).snapshot().value_or(beside);
  files.vocabulary = read_file(source / "vocab.txt", ErrorKind::model);
  if (const fs::path limits = beside / "sentence_bert_config.json"; fs::exists(limits)) {
    files.max_tokens = setting(limits, "max_seq_length", files.max_tokens);
  }
  if (const fs::path tokenizer = beside / "tokenizer_config.json"; fs::exists(tokenizer)) {
    require_uncased(tokenizer);
  }
  return files;
}

}  // namespace

ModelFiles find_model(const std::string& model) {
  std::error_code unreadable;
  if (fs::is_directory(model, unreadable)) return from_folder(model);
  if (fs::exists(model, unreadable)) return from_torchscript(model);
  const HubModel hub_model(model);
  if (const auto snapshot = hub_model.snapshot()) return from_folder(*snapshot);
  throw Error(ErrorKind::model,
              "model '" + model + "' is not a folder, a file or a name in the Hugging Face cache " +
                  hub_cache().string() + "; to fetch a hub model, run: hf download " + hub_model.name +
                  " config.json sentence_bert_config.json tokenizer_config.json modules.json "
                  "1_Pooling/config.json vocab.txt model.safetensors" +
                  (hub_model.revision.empty() ? "" : " --revision " + hub_model.revision));
}

}  // namespace libreward
