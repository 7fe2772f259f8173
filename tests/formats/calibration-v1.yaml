# Fitted on 4083 rollouts of 1632 problems. Cross-validated, in 5 folds by problem:
#   R² of the clusters for the alignment score: 0.072
#   AUC over 91 mixed groups: 0.958 (0.926 to 0.984)
#   AUC over 91 mixed groups, answers masked: 0.801 (0.737 to 0.863)
version: 1
model: sentence-transformers/all-mpnet-base-v2
precision: auto
long_steps: split
alignment: {mode: global, gap: 0}
formula: progress
process_weight: 0.5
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
