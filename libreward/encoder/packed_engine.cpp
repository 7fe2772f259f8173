#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <c10/core/StreamGuard.h>
#include <c10/core/impl/VirtualGuardImpl.h>

#include <cstring>

#include "encoder/engine.h"
#include "encoder/network.h"
#include "encoder/tile_heights.h"

namespace libreward {
namespace {

// BERT numbers a step's tokens from 0. MPNet starts at 2, and gives <pad> position 1 without counting it.
class Positions {
 public:
  explicit Positions(Family family) : is_mpnet_(family == Family::mpnet), next_(is_mpnet_ ? 2 : 0) {}

  std::int32_t next(std::int32_t token) { return is_mpnet_ && token == mpnet_padding ? 1 : next_++; }

 private:
  static constexpr std::int32_t mpnet_padding = 1;

  bool is_mpnet_;
  std::int32_t next_;
};

// A stream and all the memory that a tile needs, so that encoding allocates none.
class Lane {
 public:
  Lane(const Backend& backend, const Network& network, const NetworkShape& shape, const EncoderInfo& info)
      : network_(network),
        shape_(shape),
        heights_(backend.tiling().heights),
        stream_(c10::Stream::DEFAULT, backend.options().device()) {
    const at::TensorOptions options = backend.options();
    const bool on_gpu = options.device().is_cuda();
    if (on_gpu) stream_ = c10::impl::VirtualGuardImpl(c10::kCUDA).getStreamFromGlobalPool(options.device());
    const c10::OptionalStreamGuard guard = enter();

    const std::int64_t max_tokens = heights_.back();
    const std::int64_t rows = max_tokens + spare_rows;
    // Spare rows are multiplied too, so they must hold ordinary numbers.
    const auto activations = [&](std::int64_t width) {
      at::Tensor zeros = at::empty({rows * width}, options);
      // zero_() would start an OpenMP team on the CPU.
      if (!on_gpu) std::memset(zeros.data_ptr(), 0, zeros.nbytes());
      return on_gpu ? zeros.zero_() : zeros;
    };
    state_ = activations(shape.width);
    context_ = activations(shape.width);
    update_ = activations(shape.width);
    wide_ = activations(std::max(3 * shape.width, shape.hidden_width));

    const auto staged = [&](std::int64_t count, at::ScalarType type) {
      const at::Tensor host = at::empty({count}, at::TensorOptions(type).pinned_memory(on_gpu));
      return Staged{host, on_gpu ? at::empty({count}, options.dtype(type)) : host};
    };
    // Each step has two tokens or more, and no more query blocks than tokens.
    layout_ = staged((2 + 1 + 3) * max_tokens, at::kInt);
    vectors_ = staged(max_tokens / 2 * shape.width, at::kFloat);
    if (on_gpu) heights_ = heights_with_equal_bits(heights_, info, std::bind_front(&Lane::encode_at, this));
  }

  std::span<const float> encode(std::span<const Encoder::Tokens> steps) {
    std::int64_t tokens = 0;
    for (const Encoder::Tokens step : steps) tokens += std::ssize(step);
    return encode_at(steps, *std::ranges::lower_bound(heights_, tokens));
  }

 private:
  // On the CPU, one tensor twice.
  struct Staged {
    at::Tensor host, device;
  };

  std::span<const float> encode_at(std::span<const Encoder::Tokens> steps, std::int64_t rows) {
    const c10::OptionalStreamGuard guard = enter();
    network_.run(lay_out(steps, rows));
    const std::int64_t values = std::ssize(steps) * shape_.width;
    if (stream_.device().is_cuda()) {
      vectors_.host.narrow(0, 0, values).copy_(vectors_.device.narrow(0, 0, values), /*non_blocking=*/true);
      stream_.synchronize();
    }
    return {vectors_.host.const_data_ptr<float>(), static_cast<std::size_t>(values)};
  }

  c10::OptionalStreamGuard enter() const {
    return c10::OptionalStreamGuard(stream_.device().is_cuda() ? std::optional(stream_) : std::nullopt);
  }

  // Writes the three index tables one after another, so that one transfer carries them.
  Tile lay_out(std::span<const Encoder::Tokens> steps, std::int64_t rows) {
    std::int32_t* const table = layout_.host.data_ptr<std::int32_t>();
    std::int32_t* next = table;
    const auto write = [&](std::initializer_list<std::int32_t> row) {
      next = std::ranges::copy(row, next).out;
    };
    const auto for_each_step = [&](const auto& visit) {
      const std::int64_t start = next - table;
      std::int32_t first_row = 0;
      for (const Encoder::Tokens step : steps) {
        visit(step, first_row, static_cast<std::int32_t>(step.size()));
        first_row += static_cast<std::int32_t>(step.size());
      }
      return layout_.device.narrow(0, start, next - table - start);
    };
    Tile tile;
    tile.tokens = for_each_step([&](Encoder::Tokens step, std::int32_t, std::int32_t) {
                    Positions positions(shape_.family);
                    for (const std::int32_t id : step) write({id, positions.next(id)});
                  }).view({-1, 2});
    tile.steps = for_each_step([&](Encoder::Tokens, std::int32_t first_row, std::int32_t length) {
                   write({first_row, shape_.pooling == Pooling::mean ? length : 1});
                 }).view({-1, 2});
    tile.blocks = for_each_step([&](Encoder::Tokens, std::int32_t first_row, std::int32_t length) {
                    for (std::int32_t query = 0; query < length; query += query_block) {
                      write({first_row, length, query});
                    }
                  }).view({-1, 3});
    if (stream_.device().is_cuda()) {
      layout_.device.narrow(0, 0, next - table).copy_(layout_.host.narrow(0, 0, next - table), true);
    }

    const auto matrix = [&](const at::Tensor& storage, std::int64_t width) {
      return storage.as_strided({rows, width}, {width, 1});
    };
    tile.state = matrix(state_, shape_.width);
    tile.context = matrix(context_, shape_.width);
    tile.update = matrix(update_, shape_.width);
    tile.qkv = matrix(wide_, 3 * shape_.width);
    tile.hidden = matrix(wide_, shape_.hidden_width);
    tile.vectors = vectors_.device;
    return tile;
  }

  const Network& network_;
  NetworkShape shape_;
  std::vector<std::int64_t> heights_;
  c10::Stream stream_;
  at::Tensor state_, context_, update_;
  at::Tensor wide_;  // Q, K and V, and later the hidden layer.
  Staged layout_, vectors_;
};

class PackedEngine final : public Engine {
 public:
  PackedEngine(NetworkWeights& weights, const EncoderOptions& options)
      : shape_(weights.shape()),
        backend_(options.device.gpu ? cuda_backend(shape_, options) : cpu_backend(shape_, options)),
        network_(weights, backend_),
        lanes_(backend_->tiling().lanes) {
    info = {.precision = options.precision,
            .width = static_cast<std::size_t>(shape_.width),
            .words = static_cast<std::size_t>(shape_.words),
            .lanes = lanes_.size(),
            .max_step_tokens = static_cast<std::size_t>(shape_.max_tokens),
            .max_tile_tokens = static_cast<std::size_t>(backend_->tiling().heights.back()),
            .min_tile_tokens = static_cast<std::size_t>(backend_->tiling().min_rows),
            .fingerprint = weights.fingerprint()};
    // The weights went up on this thread's stream, which the lanes' streams do not wait for.
    if (options.device.gpu)
      c10::impl::VirtualGuardImpl(c10::kCUDA).getStream(backend_->options().device()).synchronize();
  }

  std::span<const float> encode(std::size_t lane, std::span<const Encoder::Tokens> steps) override {
    std::unique_ptr<Lane>& own = lanes_.at(lane);
    if (!own) own = std::make_unique<Lane>(*backend_, network_, shape_, info);
    return own->encode(steps);
  }

 private:
  NetworkShape shape_;
  std::shared_ptr<Backend> backend_;
  Network network_;
  std::vector<std::unique_ptr<Lane>> lanes_;  // Each made at its first use.
};

}  // namespace

at::Tensor as_tensor(std::vector<float> values) {
  const auto owner = std::make_shared<std::vector<float>>(std::move(values));
  return at::from_blob(owner->data(), {std::ssize(*owner)}, [owner](void*) {}, at::kFloat);
}

std::unique_ptr<Engine> packed_engine(const WeightFile& file, const ModelFiles& model,
                                      EncoderOptions options) {
  options.precision = choose_precision(options.precision, options.device);
  NetworkWeights weights(file, model);
  return std::make_unique<PackedEngine>(weights, options);
}

}  // namespace libreward
