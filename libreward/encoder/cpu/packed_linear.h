#pragma once

#include "encoder/backend.h"
#include "encoder/cpu/kernels.h"

namespace libreward::cpu {

// Cuts the weights into panels, of float32 or of int8 with a scale for each output.
PreparedLinear pack_linear(LinearWeights linear, bool as_int8);

// output = activation(input * weight + bias), on this thread. The rows are a multiple of `row_multiple`.
void apply_linear(const at::Tensor& input, const PreparedLinear& linear, Activation activation,
                  const at::Tensor& output);

}  // namespace libreward::cpu
