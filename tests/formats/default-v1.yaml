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

# All below comes from `reward calibrate`, as docs/reward.md describes.
exponents: {progress: 0.8597, values: 0.9996, ending: 1.141}
mean_alignment: 0.6247
features:
  h0_betti_width: {mean: 0.4947, deviation: 0.1747}
  h0_betti_spread: {mean: 0.2337, deviation: 0.02664}
  h1_max_birth: {mean: 0.6283, deviation: 0.1494}
  h1_max_death: {mean: 0.6597, deviation: 0.1436}
  h1_betti_width: {mean: 0.6865, deviation: 0.3294}
clusters:
  - {name: c2, features: [h0_betti_spread], weight: 0.0003264, gold_free_weight: 0.01229}
  - {name: c3, features: [h0_betti_width], weight: 0.0005596, gold_free_weight: -0.01965}
  - {name: c12, features: [h1_betti_width], weight: 0.0009753, gold_free_weight: 0.01164}
  - {name: c16, features: [h1_max_birth, h1_max_death], weight: 6.043e-05, gold_free_weight: -0.02388}
calibrated_for: {encoder: 7432f521ea1e92d3, precision: int8}
# End of the calibration.
