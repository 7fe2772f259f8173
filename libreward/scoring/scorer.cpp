#include "scoring/scorer.h"

#include <unistd.h>

#include <algorithm>

#include "base/error.h"
#include "scoring/call.h"
#include "scoring/fingerprint.h"
#include "scoring/gold_cache.h"
#include "scoring/grouping.h"
#include "scoring/siblings.h"

namespace libreward {
namespace {

// More than this seldom pays, and each thread keeps about 12 MB.
constexpr std::size_t max_default_threads = 32;
// A call reads ahead until its unfinished rollouts hold about this much.
constexpr std::size_t read_ahead_bytes = std::size_t{64} << 20;
// Weights may be padded, or have rows for added tokens that vocab.txt does not list.
constexpr std::size_t max_spare_words = 64;

void check_trace_size(const Rollout& rollout) {
  if (rollout.trace.size() <= max_text_bytes) return;
  throw Error(ErrorKind::argument, "a trace is longer than " + std::to_string(max_text_bytes >> 20) + " MiB");
}

EncoderOptions encoder_options(const Config& config, const std::string& device_name) {
  const Device device = choose_device(device_name);
  return {.device = device,
          .precision = config.precision,
          .threads = config.threads > 0 ? config.threads : std::min(usable_cores(), max_default_threads),
          .gpu_memory_bytes = static_cast<std::size_t>(config.gpu_memory_mb) << 20};
}

ScorerInfo describe(const Config& config, const EncoderOptions& options, const ModelFiles& model,
                    const Embedder& embedder) {
  ScorerInfo info{.device = options.device.name(),
                  .precision = std::string(name_of(embedder.info().precision)),
                  .model_fingerprint = embedder.info().fingerprint,
                  .threads = static_cast<int>(options.threads),
                  .fingerprint = reward_fingerprint(config, model, embedder.info()),
                  .calibrated = check_calibration(config, embedder.info()),
                  .warnings = embedder.cache_problem().empty() ? "" : embedder.cache_problem() + "\n"};
  if (!info.calibrated) {
    info.warnings += "the thresholds and weights were fitted for another encoder than " + config.model +
                     ": run `reward calibrate` with it, or use the config `fast` for all-MiniLM-L6-v2\n";
  }
  if (config.has_old_exponents && config.formula == FormulaName::progress) {
    info.warnings +=
        "the config is of version 1, so its exponents were chosen for the terms of libreward 0.1: run "
        "`reward calibrate` again, or delete `exponents` and `clusters`\n";
  }
  return info;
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
                 {static_cast<std::size_t>(config.memory_cache_mb) << 20, options.cache_folder,
                  static_cast<std::size_t>(config.disk_cache_mb) << 20},
                 workers),
        info(describe(config, encoder, model, embedder)) {
    if (tokenizer.size() > embedder.info().words) {
      throw Error(ErrorKind::model, config.model + ": vocab.txt has more tokens than the weights");
    }
    if (tokenizer.size() + max_spare_words < embedder.info().words) {
      throw Error(ErrorKind::model, config.model + ": vocab.txt is cut off, or is another model's: it has " +
                                        std::to_string(tokenizer.size()) + " tokens, and the weights " +
                                        std::to_string(embedder.info().words));
    }
  }

  void start(Grouping::Members members, const std::shared_ptr<Call>& call) {
    // The rollouts move into their jobs, and a job may be gone before the next one starts.
    const std::shared_ptr<const RewardSettings> own_settings = members.front().settings;
    const TextParser parse{own_settings ? *own_settings : config, tokenizer, model.max_tokens};
    for (const Rollout& member : members) check_trace_size(member);
    const Siblings siblings = members.size() > 1 ? Siblings(members, parse) : Siblings();
    for (Rollout& member : members) {
      ParsedRollout parsed{{}, siblings.parsed(member.trace), gold_cache.prepared(member, parse), {}};
      if (!parsed.trace) parsed.trace = std::make_shared<const ParsedText>(parse(member.trace));
      parsed.siblings = siblings.references_for(member);
      parsed.rollout = std::move(member);
      parsed.rollout.settings = own_settings;
      const auto job =
          std::make_shared<Job>(std::move(parsed), parse.settings, embedder.info().width, call, workers);
      call->add(job);
      try {
        embedder.submit(job);
      } catch (...) {
        call->drop_last();
        throw;
      }
      call->wait(read_ahead_bytes);
    }
  }

  const pid_t process = getpid();
  Config config;
  EncoderOptions encoder;
  ModelFiles model;
  WordPiece tokenizer;
  GoldCache gold_cache;
  Workers workers;
  Embedder embedder;
  ScorerInfo info;
};

Scorer::Scorer(Config config, const ScorerOptions& options)
    : state_(std::make_unique<State>(std::move(config), options)) {
  if (options.show_warnings) options.show_warnings(info().warnings);
}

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
  const Sink flag_and_sink = [&](const Rollout& rollout, Result result) {
    if (!info().calibrated) result.flags.push_back({"uncalibrated", true});
    sink(rollout, std::move(result));
  };
  Grouping grouping(source, flag_and_sink, state_->config);
  const auto call = std::make_shared<Call>(std::bind_front(&Grouping::deliver, &grouping), stop_requested);
  const std::unique_ptr<Call, decltype([](Call* open) { open->close(); })> closes_on_exit(call.get());
  try {
    for (Grouping::Members members; !(members = grouping.next([&] { call->poll(); })).empty();) {
      state_->start(std::move(members), call);
    }
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::cancelled) call->wait(0);
    throw;
  } catch (...) {
    call->wait(0);
    throw;
  }
  call->wait(0);
}

const Config& Scorer::config() const { return state_->config; }

const ScorerInfo& Scorer::info() const { return state_->info; }

}  // namespace libreward
