#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace libreward {

struct StoredTensor {
  std::vector<std::int64_t> shape;
  std::function<void(std::span<float>)> read;  // All its values, row by row.
};

// Tensors are read one at a time, so that loading never holds the model twice.
using WeightFile = std::map<std::string, StoredTensor>;

// Gives the floating-point tensors alone, and throws an Error that names the file.
WeightFile open_safetensors(const std::filesystem::path& path);

}  // namespace libreward
