#include "embedding/embedder.h"

#include <algorithm>

#include "base/error.h"

namespace libreward {
namespace {

// After this many tokens a request goes to the back of the queue, so that a huge one starves nobody.
constexpr std::size_t tokens_per_turn = 16384;

// Half the memory is for gold and half for traces.
std::size_t cache_capacity(std::size_t bytes, std::size_t width) {
  constexpr std::size_t bookkeeping = 160;
  return bytes / 2 / (width * sizeof(float) + bookkeeping);
}

}  // namespace

// A GPU's lanes take all their memory now, so that a trainer that fills it later cannot make scoring fail.
std::unique_ptr<Encoder> Embedder::load(const ModelFiles& model, EncoderOptions options) {
  for (;; options.max_gpu_tile_tokens /= 2) {
    try {
      auto encoder = workers_.run([&] { return std::make_unique<Encoder>(model, options); });
      lanes_.resize(encoder->info().lanes);
      for (std::size_t index = 0; options.device.gpu && index < lanes_.size(); ++index) {
        std::unique_ptr<Workers>& thread = lanes_[index].own_thread;
        if (!thread) thread = std::make_unique<Workers>(1);
        const std::int32_t tokens[] = {0, 0};
        thread->run([&] { return encoder->encode(index, {{Encoder::Tokens(tokens)}}); });
      }
      return encoder;
    } catch (const Error& error) {
      const bool can_shrink = options.device.gpu && options.max_gpu_tile_tokens / 2 >= min_gpu_tile_tokens;
      if (error.kind() != ErrorKind::out_of_memory || !can_shrink) throw;
    }
  }
}

// The last bits of a vector depend on the precision, the processor or GPU, LibTorch and our kernels. The
// vector of a fixed step shows all of that at once.
Hash Embedder::identify_vectors() {
  std::vector<std::int32_t> tokens(std::min<std::size_t>(40, info().max_step_tokens));
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    tokens[i] = static_cast<std::int32_t>(i * info().words / tokens.size());
  }
  const std::span<const float> vector =
      thread_of(lanes_[0]).run([&] { return encoder_->encode(0, {{Encoder::Tokens(tokens)}}); });
  return hash_of(vector, hash_of<char>(info().fingerprint).low);
}

Embedder::Embedder(const ModelFiles& model, const EncoderOptions& encoder, const Options& options,
                   Workers& workers)
    : workers_(workers),
      encoder_(load(model, encoder)),
      gold_(cache_capacity(options.memory_cache_bytes, info().width)),
      recent_(cache_capacity(options.memory_cache_bytes, info().width)) {
  if (!options.cache_folder.empty()) {
    disk_.emplace(options.cache_folder, options.disk_cache_bytes, identify_vectors(), info().width);
  }
  for (Lane& lane : lanes_) {
    lane.keys.reserve(info().max_tile_tokens / 2);
    lane.steps.reserve(info().max_tile_tokens / 2);
  }
}

Embedder::~Embedder() {
  std::unique_lock lock(mutex_);
  lane_idle_.wait(lock, [&] { return std::ranges::none_of(lanes_, &Lane::busy); });
}

void Embedder::submit(const std::shared_ptr<EmbeddingRequest>& request) {
  request->vectors.resize(request->steps.size());
  if (disk_) take_from(*disk_, *request);
  const std::scoped_lock lock(mutex_);
  // Holds the request open until all its steps are in, so that it is never finished by half.
  request->missing_ = 1;
  enqueue(request);
  start_lanes();
  if (--request->missing_ == 0) request->embedded(nullptr);
}

StepVector Embedder::in_memory(const Hash& key) {
  const StepVector vector = gold_.find(key);
  return vector ? vector : recent_.find(key);
}

// Only what is not in memory, since every member of a group asks for the same references.
void Embedder::take_from(DiskCache& disk, EmbeddingRequest& request) {
  std::vector<std::size_t> missing;
  std::vector<Hash> keys;
  std::unique_lock lock(mutex_);
  for (std::size_t i = 0; i < request.steps.size(); ++i) {
    request.vectors[i] = in_memory(request.steps[i].key);
    if (request.vectors[i]) continue;
    missing.push_back(i);
    keys.push_back(request.steps[i].key);
  }
  if (missing.empty()) return;
  lock.unlock();
  const std::vector<StepVector> found = disk.find(keys);
  lock.lock();
  for (std::size_t i = 0; i < missing.size(); ++i) {
    request.vectors[missing[i]] = found[i];
    if (found[i]) memory_for(request.steps[missing[i]]).insert(keys[i], found[i]);
  }
}

void Embedder::enqueue(const std::shared_ptr<EmbeddingRequest>& request) {
  Queued& queued = queue_.emplace_back(request);
  queued.steps.reserve(request->steps.size());
  for (std::size_t i = request->steps.size(); i-- > 0;) {
    const EmbeddingRequest::Step& step = request->steps[i];
    StepVector& vector = request->vectors[i];
    if (!vector) vector = in_memory(step.key);
    if (vector) continue;
    if (const auto found = wanted_.find(step.key); found != wanted_.end()) {
      found->second.push_back({request, i});
    } else {
      wanted_.emplace(step.key, Wanted{{request, i}});
      queued.steps.push_back(i);
      queued_tokens_ += step.tokens.size();
    }
    ++request->missing_;
  }
  if (queued.steps.empty()) queue_.pop_back();
}

// Tiles are cut only when their lane starts, so whatever arrives meanwhile joins them.
void Embedder::start_lanes() {
  std::size_t spoken_for = 0;
  for (const Lane& lane : lanes_) spoken_for += lane.busy && lane.tokens == 0 ? info().min_tile_tokens : 0;
  for (std::size_t index = 0; index < lanes_.size() && spoken_for < queued_tokens_; ++index) {
    Lane& lane = lanes_[index];
    if (lane.busy) continue;
    thread_of(lane).post([this, index] { run_tile(index); });
    lane.busy = true;
    spoken_for += info().min_tile_tokens;
  }
}

void Embedder::take_tile(Lane& lane) {
  std::size_t unfinished = queued_tokens_;
  for (const Lane& other : lanes_) unfinished += other.tokens;
  const std::size_t even_share = std::max(unfinished / lanes_.size(), info().min_tile_tokens);

  while (!queue_.empty() && lane.tokens < even_share) {
    Queued& front = queue_.front();
    if (front.steps.empty()) {
      queue_.pop_front();
    } else if (front.tokens_this_turn >= tokens_per_turn) {
      front.tokens_this_turn = 0;
      queue_.splice(queue_.end(), queue_, queue_.begin());
    } else {
      const EmbeddingRequest::Step& step = front.request->steps[front.steps.back()];
      if (lane.tokens + step.tokens.size() > info().max_tile_tokens) break;
      front.steps.pop_back();
      front.tokens_this_turn += step.tokens.size();
      queued_tokens_ -= step.tokens.size();
      const auto waiters = wanted_.find(step.key);
      if (std::ranges::all_of(waiters->second,
                              [](const Waiter& waiter) { return waiter.request->abandoned(); })) {
        wanted_.erase(waiters);
        continue;
      }
      lane.keys.push_back(step.key);
      lane.steps.push_back(step.tokens);
      lane.tokens += step.tokens.size();
    }
  }
  while (!queue_.empty() && queue_.front().steps.empty()) queue_.pop_front();
}

void Embedder::run_tile(std::size_t index) noexcept {
  Lane& lane = lanes_[index];
  std::unique_lock lock(mutex_);
  do {
    take_tile(lane);
    std::vector<StepVector> vectors;
    std::exception_ptr failure;
    try {
      start_lanes();
      lock.unlock();
      if (!lane.steps.empty()) {
        const std::span<const float> rows = encoder_->encode(index, lane.steps);
        if (disk_) disk_->insert(lane.keys, rows);
        for (std::size_t i = 0; i < lane.keys.size(); ++i) {
          vectors.push_back(copy_vector(rows.subspan(i * info().width, info().width)));
        }
      }
      lock.lock();
      for (std::size_t i = 0; i < lane.keys.size(); ++i) {
        memory_for(wanted_.at(lane.keys[i]).front().wanted()).insert(lane.keys[i], vectors[i]);
      }
    } catch (...) {
      failure = std::current_exception();
      if (!lock) lock.lock();
    }
    for (std::size_t i = 0; i < lane.keys.size(); ++i)
      settle(lane.keys[i], failure ? nullptr : vectors[i], failure);
    lane.keys.clear();
    lane.steps.clear();
    lane.tokens = 0;
  } while (queued_tokens_ > 0 && !yield_lane(index));
  if (queued_tokens_ > 0) return;
  lane.busy = false;
  lane_idle_.notify_all();
}

// Goes to the back of the workers' queue, so that rollouts whose vectors are complete get finished.
bool Embedder::yield_lane(std::size_t index) noexcept {
  if (lanes_[index].own_thread) return false;
  try {
    workers_.post([this, index] { run_tile(index); });
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

void Embedder::settle(const Hash& key, const StepVector& vector, const std::exception_ptr& failure) {
  const auto waiters = wanted_.extract(key);
  for (const auto& [request, step] : waiters.mapped()) {
    request->vectors[step] = vector;
    if (failure) request->failure_ = failure;
    if (--request->missing_ == 0) request->embedded(request->failure_);
  }
}

}  // namespace libreward
