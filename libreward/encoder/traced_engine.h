#pragma once

#include <ATen/core/Tensor.h>

#include <functional>

#include "encoder/engine.h"

namespace libreward {

// From token ids [1, tokens] to a vector [1, width], or to one for each token, which are then averaged.
using Forward = std::function<at::Tensor(const at::Tensor&)>;

// Tries `forward` on the shortest and longest step, so that an unfit module fails here.
std::unique_ptr<Engine> traced_engine(const ModelFiles& model, const EncoderOptions& options,
                                      at::Device device, Forward forward);

}  // namespace libreward
