#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace libreward {

inline constexpr char default_model[] = "sentence-transformers/all-mpnet-base-v2";

enum class Family { mpnet, bert };

// How a step's tokens become one vector.
enum class Pooling { mean, first_token };

struct ModelFiles {
  std::filesystem::path weights;
  bool is_torchscript = false;     // Else safetensors.
  std::string vocabulary;          // The text of vocab.txt.
  bool has_own_vocabulary = true;  // Else it is that of `default_model`.
  std::size_t max_tokens = 384;
  float norm_epsilon = 1e-5F;
  Family family = Family::mpnet;
  int heads = 0;  // Of attention. 0 gives each 64 channels.
  Pooling pooling = Pooling::mean;
};

// `model` is a folder, a TorchScript file, or a hub name that is already in the Hugging Face cache.
ModelFiles find_model(const std::string& model);

}  // namespace libreward
