#pragma once

#include "encoder/backend.h"
#include "encoder/cpu/kernels.h"

namespace libreward::cpu {

// Both kinds of int8 have a scale for each output and for each token.
enum class Arithmetic { float32, int8, int8_short_sums };

// The faster kind on this processor.
Arithmetic int8_arithmetic();

// Cuts the weights into panels.
PreparedLinear pack_linear(LinearWeights linear, Arithmetic arithmetic);

// output = activation(input * weight + bias), on this thread. The rows are a multiple of `row_multiple`.
void apply_linear(const at::Tensor& input, const PreparedLinear& linear, Arithmetic arithmetic,
                  Activation activation, const at::Tensor& output);

}  // namespace libreward::cpu
