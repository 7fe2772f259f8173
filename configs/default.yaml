# Built into the library. A config file needs only the keys that it changes.
version: 1

model: sentence-transformers/all-mpnet-base-v2  # A hub name, a folder, or a TorchScript file.
precision: auto       # auto, float32, float16 or int8; docs/performance.md has the table for auto.
threads: 0            # 0: the cores that this process may use, up to 32.
memory_cache_mb: 256  # Vectors of recent steps: half for gold, half for traces.
gpu_memory_mb: 2048   # A cap on the weights and buffers.

long_steps: split     # Or truncate, for a step with more tokens than the model reads.
alignment:
  mode: global        # Or local.
  gap: 0

formula: progress     # Or paper. docs/reward.md defines both.
process_weight: 0.5   # With an outcome, the reward is outcome + process_weight * process reward.

exponents: {progress: 0.7, values: 0.8, ending: 1.5}
mean_alignment: 0.6
features:
  h0_betti_spread: {mean: 0, deviation: 1}
  h0_betti_width: {mean: 0, deviation: 1}
  h1_betti_width: {mean: 0, deviation: 1}
  h1_max_birth: {mean: 0, deviation: 1}
  h1_max_death: {mean: 0, deviation: 1}
clusters:
  - {name: c2, features: [h0_betti_spread], weight: 0}
  - {name: c3, features: [h0_betti_width], weight: 0}
  - {name: c12, features: [h1_betti_width], weight: 0}
  - {name: c16, features: [h1_max_birth, h1_max_death], weight: 0}
