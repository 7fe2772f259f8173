#pragma once

#include <condition_variable>
#include <exception>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "embedding/disk_cache.h"
#include "embedding/memory_cache.h"
#include "embedding/workers.h"
#include "encoder/encoder.h"

namespace libreward {

// Steps that someone wants vectors for.
class EmbeddingRequest {
 public:
  struct Step {
    Hash key;
    Encoder::Tokens tokens;  // Must live as long as the request.
    bool is_gold = false;    // Gold comes again in every group and epoch, so traces must not evict it.
  };

  virtual ~EmbeddingRequest() = default;

  // Called once, on any thread and under a lock, unless `submit` throws or the request is abandoned. Without
  // a failure, `vectors` is then complete.
  virtual void embedded(std::exception_ptr failure) noexcept = 0;
  // Whether nobody waits for it any longer.
  virtual bool abandoned() const = 0;

  std::vector<Step> steps;
  std::vector<StepVector> vectors;

 private:
  friend class Embedder;

  std::size_t missing_ = 0;
  std::exception_ptr failure_;
};

// Gives every request its vectors: from the caches, from another request that wants the same step, or from
// tiles in which the steps of all callers meet.
class Embedder {
 public:
  struct Options {
    std::size_t memory_cache_bytes = 0;
    std::string cache_folder;
    std::size_t disk_cache_bytes = 0;
  };

  // Lanes run on `workers`, except a GPU's, which each get a thread of their own.
  Embedder(const ModelFiles& model, const EncoderOptions& encoder, const Options& options, Workers& workers);
  // Waits for the tiles in the network.
  ~Embedder();

  const EncoderInfo& info() const { return encoder_->info(); }
  // Why the cache folder takes no new vectors; empty if it does, or if there is none.
  std::string cache_problem() const { return disk_ ? disk_->problem() : ""; }

  void submit(const std::shared_ptr<EmbeddingRequest>& request);

 private:
  struct Waiter {
    std::shared_ptr<EmbeddingRequest> request;
    std::size_t step = 0;

    const EmbeddingRequest::Step& wanted() const { return request->steps[step]; }
  };
  // A step on its way through the network, with at least one waiter.
  using Wanted = std::vector<Waiter>;
  // The steps that one request was first to ask for.
  struct Queued {
    std::shared_ptr<EmbeddingRequest> request;
    std::vector<std::size_t> steps;  // Taken from the back.
    std::size_t tokens_this_turn = 0;
  };
  struct Lane {
    std::unique_ptr<Workers> own_thread;
    bool busy = false;
    std::size_t tokens = 0;
    std::vector<Hash> keys;
    std::vector<Encoder::Tokens> steps;
  };

  std::unique_ptr<Encoder> load(const ModelFiles& model, EncoderOptions options);
  Workers& thread_of(const Lane& lane) { return lane.own_thread ? *lane.own_thread : workers_; }
  Hash identify_vectors();
  MemoryCache& memory_for(const EmbeddingRequest::Step& step) { return step.is_gold ? gold_ : recent_; }
  StepVector in_memory(const Hash& key);
  void take_from(DiskCache& disk, EmbeddingRequest& request);
  void enqueue(const std::shared_ptr<EmbeddingRequest>& request);
  void start_lanes();
  void take_tile(Lane& lane);
  void run_tile(std::size_t index) noexcept;
  bool yield_lane(std::size_t index) noexcept;
  void settle(const Hash& key, const StepVector& vector, const std::exception_ptr& failure);

  Workers& workers_;
  std::vector<Lane> lanes_;
  std::unique_ptr<Encoder> encoder_;
  std::optional<DiskCache> disk_;

  std::mutex mutex_;  // Guards the lanes, all below, and the requests' private members.
  std::condition_variable lane_idle_;
  MemoryCache gold_, recent_;
  std::unordered_map<Hash, Wanted, HashBucket> wanted_;
  std::list<Queued> queue_;
  std::size_t queued_tokens_ = 0;
};

}  // namespace libreward
