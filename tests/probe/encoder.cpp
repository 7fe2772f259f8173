// The encoder with its real batching but without caches, for Python.

#include <algorithm>
#include <chrono>
#include <future>

#include "embedding/embedder.h"

namespace {

using namespace libreward;

struct Probe {
  Probe(const ModelFiles& model, const EncoderOptions& options)
      : workers(options.threads), embedder(model, options, {}, workers) {}

  Workers workers;
  Embedder embedder;
};

struct Request final : EmbeddingRequest {
  void embedded(std::exception_ptr failure) noexcept override { done.set_value(failure); }
  bool abandoned() const override { return false; }

  std::promise<std::exception_ptr> done;
};

// Null, or what went wrong.
template <class Work>
const char* guarded(const Work& work) {
  thread_local std::string message;
  try {
    work();
    return nullptr;
  } catch (const std::exception& failure) {
    return (message = failure.what()).c_str();
  }
}

}  // namespace

extern "C" {

const char* encoder_open(const char* model, const char* device_name, const char* precision_name, int threads,
                         void** probe, std::size_t* width) {
  return guarded([&] {
    const auto* const named = std::ranges::find(precision_names, precision_name);
    if (named == precision_names.end()) throw std::invalid_argument("unknown precision");
    const Device device = choose_device(device_name);
    const auto precision = static_cast<Precision>(named - precision_names.begin());
    auto* opened =
        new Probe(find_model(model), {device, precision, static_cast<std::size_t>(threads), 2048UL << 20});
    *width = opened->embedder.info().width;
    *probe = opened;
  });
}

void encoder_close(void* probe) { delete static_cast<Probe*>(probe); }

const char* encoder_encode(void* probe, const std::int32_t* tokens, const std::int32_t* lengths,
                           std::size_t count, float* vectors, double* seconds) {
  return guarded([&] {
    Embedder& embedder = static_cast<Probe*>(probe)->embedder;
    const auto start = std::chrono::steady_clock::now();
    const auto request = std::make_shared<Request>();
    // Keyed by place, so that a repeated step is computed again.
    for (std::size_t i = 0; i < count; tokens += lengths[i++]) {
      request->steps.push_back(
          {{i, reinterpret_cast<std::uintptr_t>(vectors)}, Encoder::Tokens(tokens, lengths[i])});
    }
    auto done = request->done.get_future();
    embedder.submit(request);
    if (const std::exception_ptr failure = done.get()) std::rethrow_exception(failure);
    *seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    const std::size_t width = embedder.info().width;
    for (std::size_t i = 0; i < count; ++i)
      std::copy_n(request->vectors[i].get(), width, vectors + i * width);
  });
}
}
