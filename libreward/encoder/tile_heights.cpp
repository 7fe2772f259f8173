#include "encoder/tile_heights.h"

#include <algorithm>
#include <bit>
#include <random>

namespace libreward {

std::vector<std::int64_t> tile_heights(std::int64_t most) {
  constexpr std::int64_t least = 256;
  std::vector<std::int64_t> heights;
  for (std::int64_t rows = least; rows < most;) {
    heights.push_back(rows);
    rows += std::max(least, static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(rows)) / 4);
  }
  heights.push_back(most);
  return heights;
}

std::vector<std::int64_t> heights_with_equal_bits(std::span<const std::int64_t> heights,
                                                  const EncoderInfo& model, const EncodeAtHeight& encode) {
  const std::size_t length = std::min<std::size_t>(16, model.max_step_tokens);
  std::vector<std::int32_t> tokens(heights.back());
  std::minstd_rand random(model.words);
  std::ranges::generate(tokens, [&] { return static_cast<std::int32_t>(random() % model.words); });
  std::vector<Encoder::Tokens> steps(tokens.size() / length);
  for (std::size_t i = 0; i < steps.size(); ++i) steps[i] = std::span(tokens).subspan(i * length, length);

  const std::span<const float> full = encode(steps, heights.back());
  const std::vector<float> expected(full.begin(), full.end());
  std::vector<std::int64_t> equal;
  for (const std::int64_t height : heights.first(heights.size() - 1)) {
    const std::span<const float> vectors = encode(std::span(steps).first(height / length), height);
    if (std::equal(vectors.begin(), vectors.end(), expected.begin())) equal.push_back(height);
  }
  equal.push_back(heights.back());
  return equal;
}

}  // namespace libreward
