#include "encoder/encoder.h"

#include <dlfcn.h>

#include <atomic>

#include "base/error.h"
#include "encoder/engine.h"
#include "encoder/torch_module.h"

namespace libreward {
namespace {

// Found through the run path, and never unloaded. It takes no lock of ours, which a fork could leave held.
const TorchModule& torch_module() {
  static std::atomic<const TorchModule*> loaded = nullptr;
  if (const TorchModule* module = loaded) return *module;
  void* library = dlopen("libreward_torch.so", RTLD_NOW | RTLD_LOCAL);
  const void* module = library != nullptr ? dlsym(library, "reward_torch_module") : nullptr;
  if (module == nullptr) throw Error(ErrorKind::device, std::string("cannot load LibTorch: ") + dlerror());
  return *(loaded = static_cast<const TorchModule*>(module));
}

}  // namespace

Device choose_device(std::string_view request) { return torch_module().find_device(request); }

Encoder::Encoder(const ModelFiles& model, const EncoderOptions& options)
    : device_(options.device), engine_(torch_module().open_engine(model, options)) {}

Encoder::~Encoder() = default;

const EncoderInfo& Encoder::info() const { return engine_->info; }

std::span<const float> Encoder::encode(std::size_t lane, std::span<const Tokens> steps) {
  return torch_module().encode(*engine_, device_, lane, steps);
}

std::vector<float> similarities(UnitVectors rows, UnitVectors columns, std::size_t width) {
  return torch_module().cosines(rows, columns, width, false);
}

std::vector<float> self_similarities(UnitVectors vectors, std::size_t width) {
  std::vector<float> matrix = torch_module().cosines(vectors, vectors, width, true);
  for (std::size_t i = 0; i < vectors.size(); ++i) matrix[i * vectors.size() + i] = 1;
  return matrix;
}

}  // namespace libreward
