# Built into the library. A config file needs only the keys that it changes.
version: 2

model: sentence-transformers/all-mpnet-base-v2  # A hub name, a folder, or a TorchScript file.
precision: auto       # auto, float32, float16 or int8; docs/performance.md has the table for auto.
threads: 0            # 0: the cores that this process may use, up to 32.
memory_cache_mb: 256  # Vectors of recent steps: half for gold, half for traces.
disk_cache_mb: 8192   # A cap on the cache folder, if one is given.
gpu_memory_mb: 2048   # A cap on the weights and buffers.

long_steps: split     # Or truncate, for a step with more tokens than the model reads.
alignment:
  mode: global        # Or local.
  gap: 0

formula: progress     # Or paper. docs/reward.md defines both.
process_weight: 0.5   # With an outcome, the reward is outcome + process_weight * process reward.
step_weight: 2        # How far a step's own credit moves its advantage, in units of process_weight.
trust: {off_topic: 0.8, many_guesses: 48}  # How far the claims of a step earn.

# All below comes from `reward calibrate`, as docs/evidence.md describes.
exponents:
  values: 1.765
  ending: 0.9496
  support: 0.7
  checks: 3.265
  progress: 0.05
  coverage: 1.683
  reach: 1
  topology: 1
  focus: 2
  substance: 1
  flow: 1
  finish: 1
thresholds:
  on_topic: {low: 0.3575, high: 0.6736}
  repeat: {low: 0.7824, high: 0.9456}
likely_error:
  tokens: 1.182
  first: -0.4875
  position: -1.491
  fails: 1.282
  fails_earlier: -1.586
  unmatched: 0.3091
  unmatched_share: 0.9036
  verified: -0.3091
  unmatched_earlier: -0.0168
  doubtful_earlier: -0.6228
  matched: -0.41
  matched_later: -0.782
features:
  h0_betti_width: {mean: 0.5765, deviation: 0.2189}
  h0_betti_spread: {mean: 0.2511, deviation: 0.02387}
  h1_max_birth: {mean: 0.605, deviation: 0.1675}
  h1_max_death: {mean: 0.6401, deviation: 0.1645}
  h1_betti_width: {mean: 0.7919, deviation: 0.313}
clusters:
  - {name: c2, features: [h0_betti_spread], weight: 0.0004225}
  - {name: c3, features: [h0_betti_width], weight: 0.0001594}
  - {name: c12, features: [h1_betti_width], weight: 1.206e-05}
  - {name: c16, features: [h1_max_birth, h1_max_death], weight: 0.0001864}
calibrated_for: {encoder: 7432f521ea1e92d3, precision: int8}
# End of the calibration.
