#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "encoder/model_files.h"
#include "encoder/weight_file.h"

namespace libreward {

struct NetworkShape {
  Family family = Family::mpnet;
  Pooling pooling = Pooling::mean;
  std::int64_t width = 0;         // A multiple of 128.
  std::int64_t hidden_width = 0;  // Likewise.
  std::int64_t head_width = 0;    // 32 or 64.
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

// An MPNet's or BERT's weights in the form that the kernels take, each checked for shape and for finite
// values.
class NetworkWeights {
 public:
  NetworkWeights(const WeightFile& file, const ModelFiles& model);

  const NetworkShape& shape() const { return shape_; }

  std::vector<float> words();
  // With BERT's embedding of the first token type added, as every token has that type.
  std::vector<float> positions();
  // A norm is its gains followed by its offsets.
  std::vector<float> embedding_norm();
  std::vector<float> attention_norm(std::int64_t layer);
  std::vector<float> output_norm(std::int64_t layer);
  // Q, K and V come as one, with attention's scale folded into Q.
  LinearWeights linear(std::int64_t layer, Projection projection);
  // For each head, 2 * max_tokens values: element max_tokens + key - query is that pair's bias. BERT's
  // are all 0.
  std::vector<float> relative_bias();

  // Call after reading all of the above. Refuses a model that has further layers of its own.
  std::string fingerprint() const;

 private:
  const StoredTensor& find(const std::string& name) const;
  void append(const std::string& name, const std::vector<std::int64_t>& shape, std::vector<float>& values);
  std::vector<float> read(const std::string& name, const std::vector<std::int64_t>& shape);
  std::vector<float> norm(const std::string& name);
  [[noreturn]] void fail(const std::string& cause) const;

  // Where the two families differ in their tensors' names.
  struct Names {
    std::string family, query, key, value, context, attention_norm;
  };
  static Names names_of(Family family);

  Names names_;
  WeightFile unread_;
  std::string path_;
  std::string prefix_;  // What a wrapping module puts before each name.
  NetworkShape shape_;
  std::uint64_t content_hash_ = 0;
};

}  // namespace libreward
