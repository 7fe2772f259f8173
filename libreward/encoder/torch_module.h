#pragma once

#include <memory>

#include "encoder/encoder.h"
#include "encoder/similarity.h"

namespace libreward {

// All that needs LibTorch is in a module that is loaded with the first model, so that a program that only
// reads records or judges answers does not pay for loading LibTorch.
struct TorchModule {
  Device (*find_device)(std::string_view request);
  std::unique_ptr<Engine> (*open_engine)(const ModelFiles& model, const EncoderOptions& options);
  std::span<const float> (*encode)(Engine& engine, Device device, std::size_t lane,
                                   std::span<const Encoder::Tokens> steps);
  std::vector<float> (*cosines)(UnitVectors rows, UnitVectors columns, std::size_t width, bool mirror);
};

// Inside the module. See choose_device.
Device find_device(std::string_view request);
// Inside the module. With `mirror`, the rows are the columns.
std::vector<float> cosines(UnitVectors rows, UnitVectors columns, std::size_t width, bool mirror);

}  // namespace libreward
