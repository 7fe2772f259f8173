#include "encoder/network_weights.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/hash.h"

namespace libreward {
namespace {

constexpr std::string_view words_name = "embeddings.word_embeddings.weight";
constexpr char positions_name[] = "embeddings.position_embeddings.weight";
constexpr std::int64_t buckets = 32;

std::string in_layer(std::int64_t layer, const std::string& name) {
  return "encoder.layer." + std::to_string(layer) + "." + name;
}

// Half the buckets serve each direction: eight exact distances, then two buckets for each doubling.
std::int64_t bucket_of(std::int64_t key_minus_query) {
  const std::int64_t distance = std::abs(key_minus_query);
  std::int64_t bucket = std::min<std::int64_t>(distance, 8);
  while (bucket >= 8 && bucket < 15 && distance * distance >= std::int64_t{128} << (bucket - 8)) ++bucket;
  return bucket + (key_minus_query > 0 ? buckets / 2 : 0);
}

}  // namespace

NetworkWeights::Names NetworkWeights::names_of(Family family) {
  if (family == Family::mpnet) return {"MPNet", "attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm"};
  return {"BERT", "self.query", "self.key", "self.value", "output.dense", "output.LayerNorm"};
}

NetworkWeights::NetworkWeights(const WeightFile& file, const ModelFiles& model)
    : names_(names_of(model.family)), unread_(file), path_(model.weights.string()) {
  for (const auto& [name, tensor] : file) {
    if (name.ends_with(words_name)) prefix_ = name.substr(0, name.size() - words_name.size());
  }
  const auto matrix_shape = [&](const std::string& name) {
    if (find(name).shape.size() != 2) fail(name + " is not a matrix");
    return find(name).shape;
  };
  shape_.words = matrix_shape(std::string(words_name))[0];
  shape_.width = matrix_shape(std::string(words_name))[1];
  shape_.positions = matrix_shape(positions_name)[0];
  shape_.hidden_width = matrix_shape(in_layer(0, "intermediate.dense.weight"))[0];
  while (file.contains(prefix_ + in_layer(shape_.layers, "output.dense.weight"))) ++shape_.layers;
  shape_.max_tokens = static_cast<std::int64_t>(model.max_tokens);
  shape_.norm_epsilon = model.norm_epsilon;
  shape_.family = model.family;
  shape_.pooling = model.pooling;
  shape_.head_width = model.heads > 0 ? shape_.width / model.heads : 64;

  for (const std::int64_t width : {shape_.width, shape_.hidden_width}) {
    if (width <= 0 || width % 128 != 0)
      fail("a layer's width, " + std::to_string(width) + ", is no multiple of 128");
  }
  if ((shape_.head_width != 32 && shape_.head_width != 64) ||
      (model.heads > 0 && shape_.heads() != model.heads)) {
    fail(std::to_string(model.heads) + " attention heads do not have 32 or 64 channels each");
  }
  const std::int64_t usable_positions = shape_.positions - (model.family == Family::mpnet ? 2 : 0);
  if (shape_.max_tokens < 3 || shape_.max_tokens > std::min<std::int64_t>(usable_positions, 512)) {
    fail("max_seq_length " + std::to_string(shape_.max_tokens) + " does not fit the model's positions");
  }
}

std::vector<float> NetworkWeights::words() {
  return read(std::string(words_name), {shape_.words, shape_.width});
}

std::vector<float> NetworkWeights::positions() {
  std::vector<float> table = read(positions_name, {shape_.positions, shape_.width});
  if (shape_.family == Family::bert) {
    const std::vector<float> types = read("embeddings.token_type_embeddings.weight", {2, shape_.width});
    for (std::size_t i = 0; i < table.size(); ++i) table[i] += types[i % shape_.width];
  }
  return table;
}

std::vector<float> NetworkWeights::embedding_norm() { return norm("embeddings.LayerNorm"); }

std::vector<float> NetworkWeights::attention_norm(std::int64_t layer) {
  return norm(in_layer(layer, "attention." + names_.attention_norm));
}

std::vector<float> NetworkWeights::output_norm(std::int64_t layer) {
  return norm(in_layer(layer, "output.LayerNorm"));
}

LinearWeights NetworkWeights::linear(std::int64_t layer, Projection projection) {
  LinearWeights linear;
  const auto add = [&](const std::string& name, std::int64_t outputs, std::int64_t inputs) {
    append(in_layer(layer, name + ".weight"), {outputs, inputs}, linear.weight);
    append(in_layer(layer, name + ".bias"), {outputs}, linear.bias);
  };
  switch (projection) {
    case Projection::qkv:
      linear.weight.reserve(3 * shape_.width * shape_.width);
      add("attention." + names_.query, shape_.width, shape_.width);
      for (auto* values : {&linear.weight, &linear.bias}) {
        for (float& value : *values) value /= std::sqrt(static_cast<float>(shape_.head_width));
      }
      add("attention." + names_.key, shape_.width, shape_.width);
      add("attention." + names_.value, shape_.width, shape_.width);
      break;
    case Projection::context:
      add("attention." + names_.context, shape_.width, shape_.width);
      break;
    case Projection::up:
      add("intermediate.dense", shape_.hidden_width, shape_.width);
      break;
    case Projection::down:
      add("output.dense", shape_.width, shape_.hidden_width);
      break;
  }
  return linear;
}

std::vector<float> NetworkWeights::relative_bias() {
  if (shape_.family == Family::bert) return std::vector<float>(shape_.heads() * 2 * shape_.max_tokens);
  const std::vector<float> by_bucket =
      read("encoder.relative_attention_bias.weight", {buckets, shape_.heads()});
  std::vector<float> bias;
  for (std::int64_t head = 0; head < shape_.heads(); ++head) {
    for (std::int64_t offset = -shape_.max_tokens; offset < shape_.max_tokens; ++offset) {
      bias.push_back(by_bucket[bucket_of(offset) * shape_.heads() + head]);
    }
  }
  return bias;
}

std::string NetworkWeights::fingerprint() const {
  for (const auto& [name, tensor] : unread_) {
    if (!name.starts_with(prefix_ + "pooler.")) fail(name + " is no part of a plain " + names_.family);
  }
  // Calibrations store it, so a setting counts only where it differs from all-mpnet-base-v2's.
  std::vector<float> settings = {shape_.norm_epsilon};
  if (shape_.head_width != 64) settings.push_back(static_cast<float>(shape_.head_width));
  if (shape_.pooling == Pooling::first_token) settings.push_back(1);
  return fingerprint_text(hash_of<float>(settings, content_hash_));
}

const StoredTensor& NetworkWeights::find(const std::string& name) const {
  const auto found = unread_.find(prefix_ + name);
  if (found == unread_.end()) fail("it lacks " + names_.family + "'s " + name);
  return found->second;
}

void NetworkWeights::append(const std::string& name, const std::vector<std::int64_t>& shape,
                            std::vector<float>& values) {
  const StoredTensor& tensor = find(name);
  if (tensor.shape != shape) fail(name + " has an unexpected shape");
  const std::size_t count = shape[0] * (shape.size() == 2 ? shape[1] : 1);
  values.resize(values.size() + count);
  const std::span<float> added = std::span(values).last(count);
  tensor.read(added);
  // Also false for NaN. A count vectorises, where an early exit would not.
  if (std::ranges::count_if(added, [](float value) { return std::abs(value) < 65504.0F; }) !=
      std::ssize(added)) {
    fail(name + " is damaged: it has values that are not finite in float16");
  }
  // A sum, so that the order of reading does not matter.
  content_hash_ += hash_of<float>(added, hash_of<char>(name).low).low;
  unread_.erase(prefix_ + name);
}

std::vector<float> NetworkWeights::read(const std::string& name, const std::vector<std::int64_t>& shape) {
  std::vector<float> values;
  append(name, shape, values);
  return values;
}

std::vector<float> NetworkWeights::norm(const std::string& name) {
  std::vector<float> values = read(name + ".weight", {shape_.width});
  append(name + ".bias", {shape_.width}, values);
  return values;
}

void NetworkWeights::fail(const std::string& cause) const {
  throw Error(ErrorKind::model, path_ + ": " + cause);
}

}  // namespace libreward
