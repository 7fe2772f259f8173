#include "encoder/encoder.h"

#include <c10/core/InferenceMode.h>

#include <numeric>

#include "encoder/engine.h"
#include "error.h"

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
    // Of an exception inside the network, the interpreter passes on only the text.
    if (cause.find(std::bad_alloc().what()) != std::string::npos) throw std::bad_alloc();
    throw Error(ErrorKind::device, device.name() + ": " + cause);
  }
}

bool agree(Engine& one, Engine& other) {
  const std::int32_t tokens[] = {0, 2000, 3000, 4000, 5000, 6000, 7000, 2};
  const std::span<const float> left = one.encode(0, {{Encoder::Tokens(tokens)}});
  const std::span<const float> right = other.encode(0, {{Encoder::Tokens(tokens)}});
  return left.size() == right.size() &&
         std::inner_product(left.begin(), left.end(), right.begin(), 0.0) > 0.995;
}

// A traced MPNet gets the packed engine, but only if that computes what the trace does: it may pool
// otherwise.
std::unique_ptr<Engine> torchscript_engine(const ModelFiles& model, const EncoderOptions& options) {
  TracedModel traced = open_torchscript(model, options);
  try {
    std::unique_ptr<Engine> packed = packed_engine(traced.parameters, model, options);
    if (packed->info.words > 7000 && agree(*packed, *traced.engine)) return packed;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::model) throw;
  }
  if (!model.has_own_vocabulary) {
    throw Error(ErrorKind::model,
                model.weights.string() + " is no mean-pooled MPNet, so it needs its vocab.txt beside it");
  }
  if (options.precision != Precision::automatic && options.precision != Precision::float32) {
    throw Error(ErrorKind::config, model.weights.string() + " runs as it was saved: use precision auto");
  }
  return std::move(traced.engine);
}

}  // namespace

Encoder::Encoder(const ModelFiles& model, const EncoderOptions& options)
    : device_(options.device), engine_(in_torch(device_, [&] {
        return model.is_torchscript ? torchscript_engine(model, options)
                                    : packed_engine(open_safetensors(model.weights), model, options);
      })) {}

Encoder::~Encoder() = default;

const EncoderInfo& Encoder::info() const { return engine_->info; }

std::span<const float> Encoder::encode(std::size_t lane, std::span<const Tokens> steps) {
  return in_torch(device_, [&] { return engine_->encode(lane, steps); });
}

}  // namespace libreward
