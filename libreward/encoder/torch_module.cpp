#include "encoder/torch_module.h"

#include <c10/core/InferenceMode.h>

#include <numeric>

#include "base/error.h"
#include "encoder/engine.h"

namespace libreward {
namespace {

// Runs `work` as LibTorch work, with its failures as Errors.
template <class Work>
auto in_torch(Device device, const Work& work) {
  try {
    const c10::InferenceMode no_autograd;
    return work();
  } catch (const c10::OutOfMemoryError& failure) {
    throw Error(ErrorKind::out_of_memory, device.name() + ": " + failure.what_without_backtrace());
  } catch (const c10::Error& failure) {
    const std::string cause = failure.what_without_backtrace();
    // cuBLAS and the driver report a full GPU as any other failure.
    const bool full =
        cause.find("ALLOC_FAILED") != std::string::npos || cause.find("out of memory") != std::string::npos;
    throw Error(full ? ErrorKind::out_of_memory : ErrorKind::device, device.name() + ": " + cause);
  }
}

bool agree(Engine& one, Engine& other) {
  const auto some_word = static_cast<std::int32_t>(one.info.words / 8);
  const std::int32_t tokens[] = {0, some_word, 2 * some_word, 3 * some_word, 4 * some_word, 5 * some_word, 2};
  const std::span<const float> left = one.encode(0, {{Encoder::Tokens(tokens)}});
  const std::span<const float> right = other.encode(0, {{Encoder::Tokens(tokens)}});
  return left.size() == right.size() &&
         std::inner_product(left.begin(), left.end(), right.begin(), 0.0) > 0.995;
}

// Null unless the file is an MPNet and the packed engine computes what its trace does: it may pool otherwise.
std::unique_ptr<Engine> packed_engine_if_same(const ModelFiles& model, const EncoderOptions& options) try {
  // On the CPU, as a trace keeps the device that it was made on.
  const TracedModel traced = open_torchscript(model, {});
  std::unique_ptr<Engine> packed = packed_engine(traced.parameters, model, options);
  return agree(*packed, *traced.engine) ? std::move(packed) : nullptr;
} catch (const Error& error) {
  if (error.kind() != ErrorKind::model) throw;
  return nullptr;
}

std::unique_ptr<Engine> torchscript_engine(const ModelFiles& model, const EncoderOptions& options) {
  if (auto packed = packed_engine_if_same(model, options)) return packed;
  TracedModel traced = open_torchscript(model, options);
  if (!model.has_own_vocabulary) {
    throw Error(ErrorKind::model,
                model.weights.string() + " is no mean-pooled MPNet, so it needs its vocab.txt beside it");
  }
  if (options.precision != Precision::automatic && options.precision != Precision::float32) {
    throw Error(ErrorKind::config, model.weights.string() + " runs as it was saved: use precision auto");
  }
  return std::move(traced.engine);
}

std::unique_ptr<Engine> open_engine(const ModelFiles& model, const EncoderOptions& options) {
  return in_torch(options.device, [&] {
    return model.is_torchscript ? torchscript_engine(model, options)
                                : packed_engine(open_safetensors(model.weights), model, options);
  });
}

std::span<const float> encode(Engine& engine, Device device, std::size_t lane,
                              std::span<const Encoder::Tokens> steps) {
  return in_torch(device, [&] { return engine.encode(lane, steps); });
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const TorchModule reward_torch_module = {find_device, open_engine,
                                                                                   encode, cosines};

}  // namespace libreward
