#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "encoder/model_files.h"
#include "encoder/weight_file.h"

namespace libreward {

struct NetworkShape {
  static constexpr std::int64_t head_width = 64;

  std::int64_t width = 0;         // A multiple of 256.
  std::int64_t hidden_width = 0;  // Likewise.
  std::int64_t layers = 0;
  std::int64_t words = 0;
  std::int64_t positions = 0;
  std::int64_t max_tokens = 0;
  float norm_epsilon = 0;

  std::int64_t heads() const { return width / head_width; }
};

// Row-major, a row for each output.
struct LinearWeights {
  std::vector<float> weight;
  std::vector<float> bias;
};

enum class Projection { qkv, context, up, down };

// MPNet's weights in the form that the kernels take, each checked for shape and for finite values.
class MpnetWeights {
 public:
  MpnetWeights(const WeightFile& file, const ModelFiles& model);

  const NetworkShape& shape() const { return shape_; }

  std::vector<float> words();
  std::vector<float> positions();
  // A norm is its gains followed by its offsets.
  std::vector<float> embedding_norm();
  std::vector<float> attention_norm(std::int64_t layer);
  std::vector<float> output_norm(std::int64_t layer);
  // Q, K and V come as one, with attention's scale folded into Q.
  LinearWeights linear(std::int64_t layer, Projection projection);
  // For each head, 2 * max_tokens values: element max_tokens + key - query is that pair's bias.
  std::vector<float> relative_bias();

  // Call after reading all of the above. Refuses a model that has further layers of its own.
  std::string fingerprint() const;

 private:
  const StoredTensor& find(const std::string& name) const;
  void append(const std::string& name, const std::vector<std::int64_t>& shape, std::vector<float>& values);
  std::vector<float> read(const std::string& name, const std::vector<std::int64_t>& shape);
  std::vector<float> norm(const std::string& name);
  [[noreturn]] void fail(const std::string& cause) const;

  WeightFile unread_;
  std::string path_;
  std::string prefix_;  // What a wrapping module puts before each name.
  NetworkShape shape_;
  std::uint64_t content_hash_ = 0;
};

// MPNet numbers tokens from 2, and gives <pad> position 1 without counting it.
inline constexpr std::int32_t padding_token = 1;

}  // namespace libreward
