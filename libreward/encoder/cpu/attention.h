#pragma once

#include <cstddef>

namespace libreward::cpu {

// `attend` reads this many rows past a step's end, and overwrites as many of the context.
inline constexpr std::size_t attention_overrun = 7;

// Self-attention within one step of at most 512 tokens. A head has 32 or 64 channels.
// `bias` is NetworkWeights::relative_bias.
void attend(const float* qkv, std::size_t length, std::size_t width, std::size_t head_width,
            const float* bias, std::size_t max_tokens, float* context);

}  // namespace libreward::cpu
