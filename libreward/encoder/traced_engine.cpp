#include "encoder/traced_engine.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/ops/tensor.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <numeric>

#include "base/error.h"
#include "base/hash.h"
#include "encoder/cpu/panel_product.h"

// Both act on the calling thread alone, where at::set_num_threads would change the host's setting.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" [[gnu::weak]] void omp_set_num_threads(int);
extern "C" [[gnu::weak]] int MKL_Set_Num_Threads_Local(int);
// NOLINTEND(readability-identifier-naming)

namespace libreward {
namespace {

// A product's bits depend on its thread count, and the lanes use all threads already.
void use_one_thread() {
  at::internal::lazy_init_num_threads();
  if (omp_set_num_threads) omp_set_num_threads(1);
  if (MKL_Set_Num_Threads_Local) MKL_Set_Num_Threads_Local(1);
}

// The whole file, as two traces of the same weights may compute different things.
std::string fingerprint_of(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::vector<char> piece(1 << 20);
  Hash hash;
  while (file.read(piece.data(), std::ssize(piece)).gcount() > 0) {
    hash = hash_of<char>(std::span(piece).first(file.gcount()), hash.low);
  }
  return fingerprint_text(hash);
}

class TracedEngine final : public Engine {
 public:
  TracedEngine(const ModelFiles& model, const EncoderOptions& options, at::Device device, Forward forward)
      : device_(device), forward_(std::move(forward)), rows_(device.is_cuda() ? 1 : options.threads) {
    const auto words =
        std::ranges::count(model.vocabulary, '\n') + (model.vocabulary.ends_with('\n') ? 0 : 1);
    const std::vector<std::int32_t> longest(model.max_tokens, static_cast<std::int32_t>(words) - 1);
    vector_of(longest);
    const auto width = static_cast<std::size_t>(vector_of(std::span(longest).first(2)).numel());
    info = {.precision = Precision::float32,
            .width = cpu::round_up(width, 16),
            .words = static_cast<std::size_t>(words),
            .lanes = rows_.size(),
            .max_step_tokens = model.max_tokens,
            .max_tile_tokens = model.max_tokens,
            .min_tile_tokens = 1,
            .fingerprint = fingerprint_of(model.weights)};
  }

  std::span<const float> encode(std::size_t lane, std::span<const Encoder::Tokens> steps) override {
    std::vector<float>& rows = rows_.at(lane);
    rows.assign(steps.size() * info.width, 0);
    for (std::size_t step = 0; step < steps.size(); ++step) {
      const at::Tensor vector = vector_of(steps[step]);
      const std::span values(vector.const_data_ptr<float>(), vector.numel());
      const double length = std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
      if (values.size() > info.width || !std::isnormal(length)) {
        throw Error(ErrorKind::model,
                    "the TorchScript module gave a vector that is zero, not finite or of another width");
      }
      std::ranges::transform(values, &rows[step * info.width],
                             [&](float value) { return static_cast<float>(value / length); });
    }
    return rows;
  }

 private:
  at::Tensor vector_of(Encoder::Tokens tokens) const {
    use_one_thread();
    const at::NoTF32Guard whatever_the_host_allows;
    const std::vector<std::int64_t> ids(tokens.begin(), tokens.end());
    const at::Tensor output = forward_(at::tensor(ids).unsqueeze(0).to(device_)).to(at::kFloat);
    return (output.dim() == 3 ? output.mean(1) : output).cpu().contiguous();
  }

  at::Device device_;
  Forward forward_;
  std::vector<std::vector<float>> rows_;  // For each lane.
};

}  // namespace

std::unique_ptr<Engine> traced_engine(const ModelFiles& model, const EncoderOptions& options,
                                      at::Device device, Forward forward) {
  return std::make_unique<TracedEngine>(model, options, device, std::move(forward));
}

}  // namespace libreward
