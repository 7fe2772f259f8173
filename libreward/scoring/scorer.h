#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "config/config.h"
#include "reward/result.h"
#include "reward/rollout.h"

namespace libreward {

struct ScorerOptions {
  std::string device = "auto";  // auto, cpu, cuda or cuda:N
  std::string cache_folder;     // Keeps step vectors on disk; empty for none.
  // If set, is given ScorerInfo::warnings once the model has loaded.
  std::function<void(const std::string&)> show_warnings = nullptr;
};

// What a scorer settled on.
struct ScorerInfo {
  std::string device;  // cpu or cuda:N
  std::string precision;
  std::string model_fingerprint;
  int threads = 0;
  std::string fingerprint;  // Of all that decides a reward.
  bool calibrated = true;   // Else every result has the flag `uncalibrated`.
  std::string warnings;     // For the user to read, a line each.
};

// Scores rollouts. Safe from many threads, whose steps share the network's batches. Failures are Errors.
class Scorer {
 public:
  // Gives the next rollout, or nothing at the end. Runs on the calling thread.
  using Source = std::function<std::optional<Rollout>()>;
  // Takes each result in input order, beside its rollout. Runs on any thread, one call at a time.
  using Sink = std::function<void(const Rollout&, Result)>;
  // Polled on the calling thread about ten times a second; true cancels the call.
  using StopRequested = std::function<bool()>;

  // Loads the model, so that a wrong model or device fails here.
  Scorer(Config config, const ScorerOptions& options);
  ~Scorer();

  // Reads ahead by a bounded amount, so memory is flat in the number of rollouts, except that
  // all from the first with a `group` on are held as text. If `source` throws, the rollouts before it and
  // before any group still reach `sink`, and then the exception goes on to the caller.
  void score(const Source& source, const Sink& sink, const StopRequested& stop_requested = {}) const;

  const Config& config() const;
  const ScorerInfo& info() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace libreward
