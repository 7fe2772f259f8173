#pragma once

#include <memory>

#include "encoder/encoder.h"
#include "encoder/weight_file.h"

namespace libreward {

// One way to run a model, under the contract of Encoder.
class Engine {
 public:
  virtual ~Engine() = default;

  virtual std::span<const float> encode(std::size_t lane, std::span<const Encoder::Tokens> steps) = 0;

  EncoderInfo info;
};

// MPNet or BERT, with the steps of a tile packed into one matrix.
std::unique_ptr<Engine> packed_engine(const WeightFile& file, const ModelFiles& model,
                                      EncoderOptions options);

struct TracedModel {
  std::unique_ptr<Engine> engine;  // Calls the module's own `forward`, one step at a time.
  WeightFile parameters;
};

TracedModel open_torchscript(const ModelFiles& model, const EncoderOptions& options);

}  // namespace libreward
