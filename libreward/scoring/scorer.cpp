#include "scoring/scorer.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <deque>

#include "base/error.h"
#include "reward/assessment.h"
#include "reward/details.h"

namespace libreward {
namespace {

// More than this seldom pays, and each thread keeps about 12 MB.
constexpr std::size_t max_default_threads = 32;
// A call reads ahead until its unfinished rollouts hold about this much.
constexpr std::size_t read_ahead_bytes = std::size_t{64} << 20;
// Weights may be padded, or have rows for added tokens that vocab.txt does not list.
constexpr std::size_t max_spare_words = 64;

struct Job;

// One call of `score`: puts results back in order and holds the reader back.
class Call {
 public:
  Call(const Scorer::Sink& sink, const Scorer::StopRequested& stop_requested)
      : sink_(sink), stop_requested_(stop_requested) {}

  void add(std::shared_ptr<Job> job);
  void drop_last();
  void complete(Job& job) noexcept;
  // Until no more than `bytes` are unfinished. Throws the first failure in input order.
  void wait(std::size_t bytes);
  // After this, the sink is never called.
  void close();
  bool closed() const { return closed_; }

 private:
  const Scorer::Sink& sink_;
  const Scorer::StopRequested& stop_requested_;
  std::chrono::steady_clock::time_point next_poll_;
  std::mutex mutex_;
  std::condition_variable progress_;
  std::deque<std::shared_ptr<Job>> jobs_;
  std::size_t bytes_ = 0;
  std::exception_ptr failure_;
  std::atomic<bool> closed_ = false;
};

struct Job final : EmbeddingRequest, std::enable_shared_from_this<Job> {
  Job(std::shared_ptr<Call> in_call, Workers& on_workers, const Config& with_config, std::size_t of_width)
      : call(std::move(in_call)), workers(on_workers), config(with_config), width(of_width) {}

  bool abandoned() const override { return call->closed(); }

  void embedded(std::exception_ptr embedding_failure) noexcept override {
    failure = embedding_failure;
    try {
      workers.post([self = shared_from_this()] { self->finish(); });
    } catch (...) {
      failure = std::current_exception();
      call->complete(*this);
    }
  }

  void finish() noexcept {
    try {
      if (!failure && !abandoned()) {
        const Geometry geometry = measure_geometry(vectors, reading.trace_points, width);
        BestAlignment best = best_alignment(reading, geometry, config);
        result = assess(rollout, reading, geometry, best.alignment, config);
        if (rollout.wants_details) {
          tabulate_similarities(reading, geometry, best);
          result.details =
              std::make_shared<Details>(describe(reading, vectors, width, geometry, std::move(best)));
        }
      }
    } catch (...) {
      failure = std::current_exception();
    }
    call->complete(*this);
  }

  std::shared_ptr<Call> call;
  Workers& workers;
  const Config& config;
  std::size_t width;
  Rollout rollout;
  Reading reading;
  std::size_t bytes = 0;
  Result result;
  std::exception_ptr failure;
  bool done = false;
};

void Call::add(std::shared_ptr<Job> job) {
  const std::scoped_lock lock(mutex_);
  jobs_.push_back(std::move(job));
  bytes_ += jobs_.back()->bytes;
}

void Call::drop_last() {
  const std::scoped_lock lock(mutex_);
  bytes_ -= jobs_.back()->bytes;
  jobs_.pop_back();
}

void Call::complete(Job& job) noexcept {
  const std::scoped_lock lock(mutex_);
  job.done = true;
  while (!closed_ && !failure_ && !jobs_.empty() && jobs_.front()->done) {
    Job& next = *jobs_.front();
    try {
      if (next.failure) std::rethrow_exception(next.failure);
      sink_(next.rollout, std::move(next.result));
    } catch (...) {
      failure_ = std::current_exception();
    }
    bytes_ -= next.bytes;
    jobs_.pop_front();
    progress_.notify_one();
  }
}

void Call::wait(std::size_t bytes) {
  for (;;) {
    if (const auto now = std::chrono::steady_clock::now(); now >= next_poll_) {
      const bool first = next_poll_ == decltype(next_poll_){};
      next_poll_ = now + std::chrono::milliseconds(100);
      if (!first && stop_requested_ && stop_requested_()) throw Error(ErrorKind::cancelled, "cancelled");
    }
    std::unique_lock lock(mutex_);
    if (!progress_.wait_until(lock, next_poll_, [&] { return failure_ || bytes_ <= bytes; })) continue;
    if (failure_) std::rethrow_exception(failure_);
    return;
  }
}

void Call::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  jobs_.clear();
}

EncoderOptions encoder_options(const Config& config, const std::string& device_name) {
  const Device device = choose_device(device_name);
  return {.device = device,
          .precision = config.precision,
          .threads = config.threads > 0 ? config.threads : std::min(usable_cores(), max_default_threads),
          .gpu_memory_bytes = static_cast<std::size_t>(config.gpu_memory_mb) << 20};
}

}  // namespace

struct Scorer::State {
  State(Config settings, const ScorerOptions& options)
      : config(std::move(settings)),
        encoder(encoder_options(config, options.device)),
        model(find_model(config.model)),
        tokenizer(model.vocabulary),
        workers(encoder.threads),
        embedder(model, encoder,
                 {static_cast<std::size_t>(config.memory_cache_mb) << 20, options.cache_folder}, workers),
        info{encoder.device.name(), std::string(name_of(embedder.info().precision)),
             embedder.info().fingerprint, static_cast<int>(encoder.threads)} {
    if (tokenizer.size() > embedder.info().words) {
      throw Error(ErrorKind::model, config.model + ": vocab.txt has more tokens than the weights");
    }
    if (tokenizer.size() + max_spare_words < embedder.info().words) {
      throw Error(ErrorKind::model, config.model + ": vocab.txt is cut off, or is another model's: it has " +
                                        std::to_string(tokenizer.size()) + " tokens, and the weights " +
                                        std::to_string(embedder.info().words));
    }
    const std::string& expected = config.calibrated_for.encoder;
    if (!expected.empty() && expected != info.model_fingerprint) {
      throw Error(ErrorKind::config, "the calibration was made for encoder " + expected + ", but " +
                                         config.model + " is " + info.model_fingerprint +
                                         ": run `reward calibrate` with this one");
    }
  }

  // False at the end of the input.
  bool start_next(const Source& source, const std::shared_ptr<Call>& call) {
    std::optional<Rollout> rollout = source();
    if (!rollout) return false;
    const Config& settings = rollout->settings ? *rollout->settings : config;
    const auto job = std::make_shared<Job>(call, workers, settings, embedder.info().width);
    job->rollout = std::move(*rollout);
    job->reading = read_rollout(job->rollout, settings, tokenizer, model.max_tokens);
    job->bytes = sizeof(Job) + bytes_held(job->rollout, job->reading, job->width);
    job->steps = std::move(job->reading.points);
    call->add(job);
    try {
      embedder.submit(job);
    } catch (...) {
      call->drop_last();
      throw;
    }
    return true;
  }

  const pid_t process = getpid();
  Config config;
  EncoderOptions encoder;
  ModelFiles model;
  WordPiece tokenizer;
  Workers workers;
  Embedder embedder;
  ScorerInfo info;
};

Scorer::Scorer(Config config, const ScorerOptions& options)
    : state_(std::make_unique<State>(std::move(config), options)) {}

Scorer::~Scorer() {
  // A forked child has none of the threads that destroying it would wait for.
  if (state_->process != getpid()) std::ignore = state_.release();
}

void Scorer::score(const Source& source, const Sink& sink, const StopRequested& stop_requested) const {
  if (state_->process != getpid()) {
    throw Error(ErrorKind::forked,
                "this scorer was made before a fork, and its threads did not survive it: "
                "make a new one in this process");
  }
  const auto call = std::make_shared<Call>(sink, stop_requested);
  const std::unique_ptr<Call, decltype([](Call* open) { open->close(); })> closes_on_exit(call.get());
  for (bool more = true; more;) {
    call->wait(read_ahead_bytes);
    try {
      more = state_->start_next(source, call);
    } catch (...) {
      call->wait(0);
      throw;
    }
  }
  call->wait(0);
}

const Config& Scorer::config() const { return state_->config; }

const ScorerInfo& Scorer::info() const { return state_->info; }

}  // namespace libreward
